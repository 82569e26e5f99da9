#pragma once

#include <map>

#include "formats/gltf/gltf_storage.h"

namespace stillpoint::engine::gltf {

/// The most texels that a model's images have in all. A small file could inflate to any number.
inline constexpr std::int64_t max_texels = std::int64_t{1} << 28;

/// Decodes a document's PNG, JPEG and WebP images, each once and only if it is used.
class Images {
 public:
  explicit Images(const Storage& storage) : storage_(storage) {}

  std::shared_ptr<const Image> at(int index);

 private:
  Image decode(const Storage::StoredImage& stored);

  const Storage& storage_;
  std::map<int, std::shared_ptr<const Image>> decoded_;
  std::int64_t texels_ = 0;
};

}  // namespace stillpoint::engine::gltf
