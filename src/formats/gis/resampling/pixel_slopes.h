#pragma once

#include <span>
#include <vector>

namespace stillpoint::engine::gis {

/// The derivatives at a pixel, with the same meanings as in `elevation::Knot`.
struct PixelSlopes {
  float along_x = 0.0F;
  float along_y = 0.0F;
  float twist = 0.0F;
};

/// Finds derivatives with which a bicubic through a square of heights does not overshoot beside a cliff, but still
/// rounds a smooth summit that lies between pixels. The two outermost rings of pixels get none.
std::vector<PixelSlopes> limited_slopes(std::span<const float> heights, int side);

}  // namespace stillpoint::engine::gis
