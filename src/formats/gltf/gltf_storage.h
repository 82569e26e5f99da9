#pragma once

#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include "formats/gltf/gltf.h"

namespace stillpoint::engine::gltf {

/// Owns the decompressed bytes of a glTF document's buffer views, and the encoded bytes of its images. It can be moved
/// but not copied, because the views point into it.
class Storage {
 public:
  struct StoredImage {
    std::string name;  ///< The image's name in error messages.
    std::string_view bytes;
  };

  std::vector<std::string_view> views;  ///< The bytes of each of the document's buffer views.
  std::vector<StoredImage> images;

  /// Takes ownership of the bytes. The result stays valid as long as the storage exists, even if the storage is moved.
  std::string_view keep(std::string bytes) {
    return *owned_.emplace_back(std::make_unique<std::string>(std::move(bytes)));
  }

  /// A decoder calls this before it allocates. It throws once the total is past `max_model_bytes`.
  void count_decompressed(double bytes);

 private:
  std::vector<std::unique_ptr<std::string>> owned_;
  double decompressed_ = 0.0;
};

/// The places that a document's buffers and images are read from.
struct Sources {
  std::string_view binary_chunk;  ///< The BIN chunk of a .glb file, or empty.
  std::size_t file_bytes;  ///< The size of the files that have been read so far, starting with the document's own.
  const std::filesystem::path& folder;
  const ReadFile& read_file;
};

/// Fills `storage` with the buffer views and images of a document whose indices and sizes have been checked.
void load_storage(const nlohmann::json& document, Sources sources, Storage& storage);

/// Decodes the primitives that have KHR_draco_mesh_compression, and gives them new, ordinary accessors.
void decode_draco(nlohmann::json& document, Storage& storage);

}  // namespace stillpoint::engine::gltf
