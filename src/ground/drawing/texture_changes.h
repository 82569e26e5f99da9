#pragma once

#include <memory>

#include "stillpoint/shaders.h"

namespace stillpoint::engine {

/// The textures that a host must create and fill in one frame.
struct TextureChanges {
  std::vector<TextureInfo> created;
  std::vector<TextureUpload> uploads;
  std::vector<std::shared_ptr<const void>> buffers;  ///< These own the texels that were made only to be uploaded.

  /// Keeps some texels for as long as this object, and returns their bytes.
  template <class T>
  std::span<const std::byte> keep(std::vector<T> texels) {
    const auto buffer = std::make_shared<const std::vector<T>>(std::move(texels));
    buffers.push_back(buffer);
    return std::as_bytes(std::span(*buffer));
  }

  /// Adds an upload of a whole texture.
  void fill(const TextureInfo& texture, std::span<const std::byte> texels) {
    uploads.push_back({texture.name, 0, 0, 0, texture.width, texture.height, texture.depth, texels});
  }
};

}  // namespace stillpoint::engine
