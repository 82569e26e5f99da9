#pragma once

#include <string>

#include "ground/files.h"
#include "ground/landforms/landform.h"
#include "ground/materials/image.h"

// Decodes PNG, JPEG and WebP pictures. Each function throws an `Error` that begins with `name` for any other bytes.
namespace stillpoint::engine {

inline constexpr int max_image_side = 16384;
/// The limit on the pixels of a heightmap, a texture or imagery. A small file could otherwise expand to any size.
inline constexpr std::int64_t max_ground_pixels = std::int64_t{8192} * 8192;
/// A PNG that `stillpoint import` wrote has this for its maker, followed by `ImageFile::placement`.
inline constexpr std::string_view imagery_maker = "stillpoint imagery\n";

/// Reads only the header.
glm::ivec2 image_size(std::string_view bytes, const std::string& name);
/// The caller must have checked the size.
Image decode_image(std::string_view bytes, const std::string& name);

/// These two also enforce the limits above. A heightmap must be a gray PNG, of 8 or 16 bits.
ImageFile decode_image_file(std::string_view bytes, const std::string& name);
GrayImage decode_heightmap(std::string_view bytes, const std::string& name);

}  // namespace stillpoint::engine
