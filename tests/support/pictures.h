#pragma once

#include <sstream>
#include <vector>

#include "formats/images/png.h"
#include "ground/materials/image.h"

namespace stillpoint::engine::test {

/// Returns a PNG whose pixels are `color(column, row)`.
inline std::string color_png(int width, int height, const std::function<Texel(int, int)>& color) {
  std::ostringstream png;
  std::vector<Texel> texels(width);
  write_png_rows(width, height, PngPixel::rgba, png, [&](int row) {
    for (int column = 0; column < width; ++column) texels[column] = color(column, row);
    return texels.data();
  });
  return png.str();
}

/// Returns a 16-bit PNG whose pixels are `level(column, row)`, from 0 to 1.
inline std::string gray_png(int width, int height, const std::function<double(int, int)>& level) {
  std::ostringstream png;
  std::vector<std::uint16_t> samples(width);
  write_png_rows(width, height, PngPixel::gray16, png, [&](int row) {
    for (int column = 0; column < width; ++column)
      samples[column] = static_cast<std::uint16_t>(65535 * level(column, row));
    return samples.data();
  });
  return png.str();
}

}  // namespace stillpoint::engine::test
