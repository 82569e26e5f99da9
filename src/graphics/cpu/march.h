#pragma once

#include "ground/query/sampler.h"
#include "ground/query/shell.h"

namespace stillpoint::engine::raycast {

/// A ray with a width, which is its footprint. It sees only the octaves that are wider.
struct Beam {
  Ray ray;
  double width = 0.0;   ///< At its origin.
  double spread = 0.0;  ///< For each meter.
  double start = 0.0;   ///< It is known to be clear up to about here.

  // What `march` finds.
  double distance = HUGE_VAL;   ///< Infinite for a miss.
  double clearance = HUGE_VAL;  ///< The least that it passed over the ground by, in footprints.

  [[nodiscard]] double footprint(double along) const { return width + spread * along; }
};

/// The samples that a footprint takes are a power of two apart, so that beams can be evaluated together.
int grade_of(double footprint);
double spacing_of(int grade);

/// Walks beams along, in steps as long as their height over the ground allows, until they meet it. With a `margin`,
/// they stop as soon as they come within so many footprints of it.
///
/// Steps assume slopes of about 40 degrees, but on the banks of edits, and are a few footprints at least, so a thinner
/// crest may be passed through. That is what makes it many times as fast as `terrain/ray_march.h`, which misses
/// nothing.
void march(Sampler& sampler, std::span<Beam> beams, double margin = 0.0);

}  // namespace stillpoint::engine::raycast
