#pragma once

#include "ground/noise/lanes.h"
#include "ground/query/sampler.h"

namespace stillpoint::engine::terrain {

/// The blended materials at a run of a grid's samples.
struct MaterialBlend {
  noise::Planes3<float> color;                           ///< In sRGB.
  std::array<noise::Plane<float>, max_materials> share;  ///< The share of each `SurfaceType`.
  /// How many of the shares are in use. If that is five, rock is left out, and has what the others leave.
  int types = built_in_materials - 1;

  /// Lays a material, a color or both over sample `i`, with this opacity.
  void cover(int i, const std::optional<SurfaceType>& type, const std::optional<glm::vec3>& own_color, float opacity) {
    for (int channel = 0; own_color && channel < 3; ++channel)
      color[channel][i] += ((*own_color)[channel] - color[channel][i]) * opacity;
    for (int k = 0; type && k < types; ++k)
      share[k][i] += ((static_cast<int>(*type) == k ? 1.0F : 0.0F) - share[k][i]) * opacity;
  }
};

/// Blends the ground's material layers, and then those of its edits, at `count` samples from `start` on. `slope` is the
/// slope of the landform at those samples.
void blend_materials(const Ground& ground, const Grid& grid, int start, int count, const noise::Plane<float>& slope,
                     MaterialBlend& blend);

}  // namespace stillpoint::engine::terrain
