#pragma once

#include "formats/gltf/gltf.h"

// A model and the files that it names, as one file that is known by its hash: a `ModelFiles` message.
namespace stillpoint::engine::protocol {

/// The most that one has, with its names.
inline constexpr std::size_t max_packed_bytes = max_model_bytes + (std::size_t{1} << 20);

struct PackedModel {
  std::string bytes;
  glm::vec3 low{0.0F};  ///< The corners of the model's bounding box.
  glm::vec3 high{0.0F};
  std::optional<std::string> warning;  ///< What in its file was ignored.
};

/// Throws for an invalid model. The result has no folder's name in it. Each file is read twice, once to check it and
/// once to pack it, so that the decoded model and the packed bytes are never in memory together.
PackedModel pack_model(const std::filesystem::path& path, const ReadFile& read_file);

/// The first is the model's own.
std::vector<std::pair<std::string, std::string>> files_in(std::string_view packed);
/// It reads nothing but the bytes.
Model unpack_model(std::string_view packed);

}  // namespace stillpoint::engine::protocol
