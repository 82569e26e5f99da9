#pragma once

#include "ground/noise/lanes.h"
#include "ground/query/sampler.h"

namespace stillpoint::engine::terrain {

/// The surface of a run of a grid's samples.
struct Paint {
  noise::Planes3<float> color;               ///< sRGB.
  std::array<noise::Plane<float>, 5> share;  ///< Of each `SurfaceType` but rock, which has the rest.
};

/// Lays the coats on `count` samples from `start` on, whose landform has the given slope.
void paint(const Ground& ground, const Grid& grid, int start, int count, const noise::Plane<float>& slope,
           Paint& paint);

}  // namespace stillpoint::engine::terrain
