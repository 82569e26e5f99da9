#pragma once

#include <cstdint>
#include <span>

#include "base/space/region.h"
#include "ground/query/sampler.h"

namespace stillpoint::engine {

/// Returns the sRGB color of water of this depth in meters.
glm::dvec3 map_sea_color(double depth);

/// A shaded relief map: the surface's colors, lit from the north-west, with the sea colored by depth.
struct ReliefMap {
  Region region;
  int width = 0;
  int height = 0;

  /// Draws whole rows, counted from the top, into `rgb` at three bytes a pixel.
  void draw_rows(Sampler& sampler, int first_row, std::span<std::uint8_t> rgb) const;
};

}  // namespace stillpoint::engine
