#include <cstring>

#include <stb_image.h>
#include <webp/decode.h>

#include "formats/gltf/gltf_storage.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::gltf {

Image decode_image(const Storage::StoredImage& stored, std::int64_t& total_texels) {
  constexpr int max_image_side = 16384;
  const auto* const bytes = reinterpret_cast<const unsigned char*>(stored.bytes.data());
  const auto size = static_cast<int>(stored.bytes.size());
  const bool webp = stored.bytes.starts_with("RIFF");
  // stb can read other formats too, but its decoders for them are less robust against bad input.
  const bool png_or_jpeg = stored.bytes.starts_with("\x89PNG") || stored.bytes.starts_with("\xFF\xD8");
  Image image;
  const bool known = webp
                         ? WebPGetInfo(bytes, size, &image.width, &image.height) != 0
                         : png_or_jpeg && stbi_info_from_memory(bytes, size, &image.width, &image.height, nullptr) != 0;
  if (!known) throw Error(stored.name + " is no PNG or JPEG picture, nor a WebP one");
  total_texels += std::int64_t{image.width} * image.height;
  if (std::max(image.width, image.height) > max_image_side || total_texels > max_texels)
    throw Error(stored.name + " is past the limit of 16,384 pixels a side, or of one such picture in all");

  const std::unique_ptr<unsigned char, void (*)(void*)> pixels(
      webp ? WebPDecodeRGBA(bytes, size, &image.width, &image.height)
           : stbi_load_from_memory(bytes, size, &image.width, &image.height, nullptr, 4),
      webp ? WebPFree : stbi_image_free);
  if (!pixels) throw Error(stored.name + " is damaged or cut short");
  image.texels.resize(static_cast<std::size_t>(image.width) * image.height);
  std::memcpy(static_cast<void*>(image.texels.data()), pixels.get(), image.texels.size() * sizeof(Texel));
  return image;
}

}  // namespace stillpoint::engine::gltf
