#pragma once

#include <cmath>

#include "base/space/rotation.h"
#include "world/scene/frames.h"

namespace stillpoint::engine {

/// Returns whether a motion is so far from any ground that only gravity and thrust change it.
inline bool is_in_space(const Ephemeris& ephemeris, Frame frame, const Motion& motion) {
  return !ephemeris.is_low(motion, frame, 0.0);
}

/// Returns a motion after a few seconds of free fall, which may be negative. It stays in its frame, and meets nothing.
inline Motion after_free_fall(const Ephemeris& ephemeris, Frame frame, Motion motion, double seconds) {
  const int steps = static_cast<int>(std::min(std::ceil(std::abs(seconds) / 0.25), 64.0));
  const glm::dvec3 start = motion.position - Position{};
  glm::dvec3 way(0.0);
  for (int step = 0; step < steps; ++step) {
    // This is the midpoint method.
    const double half = seconds / steps / 2;
    const glm::dvec3 velocity = motion.velocity + ephemeris.acceleration(frame, start + way, motion.velocity) * half;
    motion.velocity += ephemeris.acceleration(frame, start + way + motion.velocity * half, velocity) * (2 * half);
    way += velocity * (2 * half);
  }
  motion.position = motion.position + way;
  motion.rotation = glm::normalize(rotation_by(motion.spin * seconds) * motion.rotation);
  return motion;
}

}  // namespace stillpoint::engine
