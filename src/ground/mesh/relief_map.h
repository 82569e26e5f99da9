#pragma once

#include <cstdint>
#include <span>

#include "base/space/region.h"
#include "ground/query/sampler.h"

namespace stillpoint::engine {

/// Returns the sRGB color that a map gives to a place whose dry ground has the color `land`. Water is colored by depth.
glm::dvec3 map_color(const Water& water, const glm::dvec3& land);

/// A shaded relief map: the surface's colors, lit from the north-west, with water colored by depth.
struct ReliefMap {
  Region region;
  int width = 0;
  int height = 0;

  /// Draws whole rows, counted from the top, into `rgb` at three bytes a pixel.
  void draw_rows(Sampler& sampler, int first_row, std::span<std::uint8_t> rgb) const;
};

}  // namespace stillpoint::engine
