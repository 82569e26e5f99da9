#pragma once

#include "ground/ground.h"
#include "ground/query/shell.h"

namespace stillpoint::engine::raycast {

/// A ray with a width, called its footprint. The cone sees only the octaves that are wider than its footprint.
struct RayCone {
  Ray ray;
  double width = 0.0;   ///< The footprint at the origin.
  double spread = 0.0;  ///< The growth of the footprint per meter.
  double start = 0.0;   ///< The cone is known to be clear up to about this distance.

  // The results of `march_cones`.
  double distance = HUGE_VAL;   ///< Infinite for a miss.
  double clearance = HUGE_VAL;  ///< The smallest height of the cone above the ground, in footprints.

  [[nodiscard]] double footprint(double along) const { return width + spread * along; }
};

/// Rounds a footprint down to a power of two, and returns the exponent. Cones at the same level share a sample spacing,
/// so they can be evaluated together.
int footprint_level(double footprint);
double level_spacing(int level);

/// Marches cones until they hit the ground, in steps as long as their height above it allows. With a `margin`, a cone
/// stops as soon as it comes within that many footprints of the ground.
///
/// Steps assume slopes of about 40 degrees, except on the banks of edits, and are at least a few footprints long, so a
/// cone can pass through a thin crest. That makes this many times faster than the ground's exact ray march, which
/// misses nothing.
void march_cones(const Ground& ground, std::span<RayCone> cones, double margin = 0.0);

}  // namespace stillpoint::engine::raycast
