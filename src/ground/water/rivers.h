#pragma once

#include "base/space/region.h"
#include "ground/ground.h"

namespace stillpoint::engine {

/// A stretch of river between two confluences, or part of one.
struct RiverLine {
  std::vector<Location> points;  ///< The center line, downstream. The heights are the water's level, which never rises.
  double width = 0.0;
  double catchment = 0.0;  ///< In m².
  double discharge = 0.0;  ///< In m³/s.
};

/// Returns the rivers in a region that have water and at least this catchment. They run on through lakes, and end at
/// the sea or a little past the region's edge. Throws an `Error` if they are longer than about 130,000 km in all.
std::vector<RiverLine> rivers_in(const Ground& ground, const Region& region, double min_catchment);

}  // namespace stillpoint::engine
