#pragma once

#include "base/space/orbit.h"

namespace stillpoint::engine {

/// Returns what water.glsl needs to place its ripples: the eye's position within their period, in meters, and the
/// fraction of their cycle that has passed. Both are exact, so ripples are as steady far from the origin as at it.
inline glm::dvec4 ripple_phases(const Position& eye, WorldTime time) {
  // These are `ripple_period` and `ripple_seconds` in water.glsl.
  const std::int64_t period = std::llround(289.0 * 1.5 * Position::units_per_meter);
  return {glm::dvec3(eye.x % period, eye.y % period, eye.z % period) / static_cast<double>(Position::units_per_meter),
          phase_of(time, world_time(1.6)) / 360.0};
}

}  // namespace stillpoint::engine
