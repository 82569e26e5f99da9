#pragma once

#include <map>

#include "formats/gltf/gltf_storage.h"

namespace stillpoint::engine::gltf {

/// The limit on the texels of all of a model's images. A small compressed file could otherwise expand to any size.
inline constexpr std::int64_t max_texels = std::int64_t{1} << 28;

/// Decodes a document's PNG, JPEG and WebP images on first use, and caches them. The storage must outlive it.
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
