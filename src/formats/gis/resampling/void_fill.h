#pragma once

#include <vector>

namespace stillpoint::engine::gis {

/// A void keeps full cover unless a disc with this radius in pixels fits inside it.
inline constexpr float max_void_radius = 60.0F;
/// The result for a pixel depends only on the pixels within this distance.
inline constexpr int fill_margin = 128;

/// Two distance fields over a square of pixels, both in pixels.
struct VoidDistances {
  std::vector<float> to_data;  ///< The distance to the nearest real data.
  /// The distance to the data or its small voids, which together are the morphological closing of the data by a disc of
  /// radius `max_void_radius`.
  std::vector<float> to_border;
};

/// Replaces the NaNs in a square of heights with smooth values, out to at least `max_void_radius` from the data. Pixels
/// too far from any data become zero. For neighboring squares to agree, `side` must be a multiple of `fill_margin`, and
/// their corners must be multiples of it apart.
VoidDistances fill_voids(std::vector<float>& heights, int side);

}  // namespace stillpoint::engine::gis
