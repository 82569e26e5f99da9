#include "formats/images/decode.h"

#include <cstring>

#include <stb_image.h>
#include <webp/decode.h>

#include "base/errors.h"
#include "formats/images/png.h"

namespace stillpoint::engine {
namespace {

const unsigned char* unsigned_bytes(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

void check_ground_pixels(std::string_view bytes, const std::string& name) {
  const glm::ivec2 size = image_size(bytes, name);
  if (std::max(size.x, size.y) > max_image_side || std::int64_t{size.x} * size.y > max_ground_pixels)
    throw_error("{} has {} by {} pixels, past the limit of 16,384 a side or of 8,192 by 8,192 in all: scale it down",
                name, size.x, size.y);
}

}  // namespace

glm::ivec2 image_size(std::string_view bytes, const std::string& name) {
  const auto length = static_cast<int>(bytes.size());
  // stb can read other formats too, but its decoders for them are less robust against bad input.
  const bool png_or_jpeg = bytes.starts_with("\x89PNG") || bytes.starts_with("\xFF\xD8");
  glm::ivec2 size(0);
  const bool known = bytes.starts_with("RIFF") ? WebPGetInfo(unsigned_bytes(bytes), length, &size.x, &size.y) != 0
                                               : png_or_jpeg && stbi_info_from_memory(unsigned_bytes(bytes), length,
                                                                                      &size.x, &size.y, nullptr) != 0;
  if (!known) throw Error(name + " is no PNG or JPEG picture, nor a WebP one: save it in one of those formats");
  return size;
}

Image decode_image(std::string_view bytes, const std::string& name) {
  const auto length = static_cast<int>(bytes.size());
  const bool webp = bytes.starts_with("RIFF");
  Image image;
  const std::unique_ptr<unsigned char, void (*)(void*)> pixels(
      webp ? WebPDecodeRGBA(unsigned_bytes(bytes), length, &image.width, &image.height)
           : stbi_load_from_memory(unsigned_bytes(bytes), length, &image.width, &image.height, nullptr, 4),
      webp ? WebPFree : stbi_image_free);
  if (!pixels) throw Error(name + " is damaged or cut short");
  image.texels.resize(static_cast<std::size_t>(image.width) * image.height);
  std::memcpy(static_cast<void*>(image.texels.data()), pixels.get(), image.texels.size() * sizeof(Texel));
  return image;
}

ImageFile decode_image_file(std::string_view bytes, const std::string& name) {
  check_ground_pixels(bytes, name);
  const std::string_view maker = png_maker(bytes);
  return {std::make_shared<ImagePyramid>(decode_image(bytes, name)),
          maker.starts_with(imagery_maker) ? std::string(maker.substr(imagery_maker.size())) : ""};
}

GrayImage decode_heightmap(std::string_view bytes, const std::string& name) {
  if (!bytes.starts_with("\x89PNG"))
    throw Error(name + " is no PNG: save the heightmap as a gray PNG, best with 16 bits");
  check_ground_pixels(bytes, name);
  GrayImage image;
  int channels = 0;
  const std::unique_ptr<std::uint16_t, void (*)(void*)> pixels(
      stbi_load_16_from_memory(unsigned_bytes(bytes), static_cast<int>(bytes.size()), &image.width, &image.height,
                               &channels, 0),
      stbi_image_free);
  if (!pixels) throw Error(name + " is damaged or cut short");
  if (std::min(image.width, image.height) < 2) throw Error(name + " is too small: a heightmap needs 2 by 2 pixels");
  image.samples.resize(static_cast<std::size_t>(image.width) * image.height);
  // Editors often save a gray picture with three equal channels, or with an alpha that hides nothing.
  for (std::size_t k = 0; k < image.samples.size(); ++k) {
    const std::uint16_t* const pixel = pixels.get() + k * channels;
    if (channels >= 3 && (pixel[0] != pixel[1] || pixel[0] != pixel[2]))
      throw Error(name + " has colors, so it is unclear what its heights are: save it as a gray PNG");
    if (channels % 2 == 0 && pixel[channels - 1] != 0xFFFF)
      throw Error(name +
                  " has transparent pixels, so it is unclear what its heights are: put it on a solid background");
    image.samples[k] = pixel[0];
  }
  return image;
}

}  // namespace stillpoint::engine
