#pragma once

#include <vector>

namespace stillpoint::engine::gis {

/// A void is filled unless a disc with this radius fits in it, in pixels.
inline constexpr float widest_void = 60.0F;
/// What is found for a pixel depends on those within this many.
inline constexpr int fill_reach = 128;

/// For each pixel of a square, in pixels.
struct Gaps {
  std::vector<float> to_data;
  /// To the data or its small voids, which is the closing of the data by that disc.
  std::vector<float> to_border;
};

/// Gives the NaNs of a square smooth heights, as far as `widest_void` from the rest and more; and beyond that, zero.
/// The side is a multiple of `fill_reach`, and so is the corner's place on the grid, for neighbors to agree.
Gaps fill_voids(std::vector<float>& heights, int side);

}  // namespace stillpoint::engine::gis
