#pragma once

#include "ground/noise/lanes.h"
#include "ground/query/sampler.h"

namespace stillpoint::engine::terrain {

/// The blended materials at a run of a grid's samples.
struct MaterialBlend {
  noise::Planes3<float> color;               ///< In sRGB.
  std::array<noise::Plane<float>, 5> share;  ///< The share of each `SurfaceType` but rock, which has the rest.
};

/// Blends the ground's material layers, and then those of its edits, at `count` samples from `start` on. `slope` is the
/// slope of the landform at those samples.
void blend_materials(const Ground& ground, const Grid& grid, int start, int count, const noise::Plane<float>& slope,
                     MaterialBlend& blend);

}  // namespace stillpoint::engine::terrain
