#pragma once

#include "formats/gltf/gltf.h"

// Packs a glTF model and the files that it refers to into one `ModelFiles` message, which is known by its hash.
namespace stillpoint::engine::protocol {

/// The largest size of a packed model, including the names of its files.
inline constexpr std::size_t max_packed_bytes = max_model_bytes + (std::size_t{1} << 20);

struct PackedModel {
  std::string bytes;
  glm::vec3 low{0.0F};  ///< The corners of the model's bounding box.
  glm::vec3 high{0.0F};
  std::optional<std::string> warning;  ///< Says what in the model's file was ignored.
};

/// Throws for an invalid model. The result has no folder's name in it. Each file is read twice, once to check it and
/// once to pack it, so that the decoded model and the packed bytes are never in memory together.
PackedModel pack_model(const std::filesystem::path& path, const ReadFile& read_file);

/// Returns the name and content of each file. The first is the model's own .glb or .gltf file.
std::vector<std::pair<std::string, std::string>> files_in(std::string_view packed);
/// Decodes a packed model without opening any file.
Model unpack_model(std::string_view packed);

}  // namespace stillpoint::engine::protocol
