#pragma once

#include <chrono>

#include "base/space/vectors.h"

namespace stillpoint::engine {

/// Time since the world began.
using WorldTime = std::chrono::microseconds;

/// The largest magnitude of a time, which is about 100,000 years.
inline constexpr double max_seconds = 3.2e12;

/// Converts seconds to a `WorldTime`. Throws an `Error` unless `seconds` is finite and within `max_seconds`.
WorldTime world_time(double seconds);
inline double seconds_of(WorldTime time) { return static_cast<double>(time.count()) / 1e6; }

/// Returns how far `time` is through a period, in degrees. The remainder is taken in integers, so the result loses no
/// precision as time passes.
inline double phase_of(WorldTime time, WorldTime period) {
  return 360.0 * static_cast<double>((time % period).count()) / static_cast<double>(period.count());
}

/// A Keplerian elliptical orbit. Angles are in degrees, from the x-y plane and the x axis of the parent's inertial
/// frame.
struct Orbit {
  static constexpr double max_eccentricity = 0.99;

  double semi_major_axis = 0.0;
  double eccentricity = 0.0;
  double inclination = 0.0;
  double ascending_node = 0.0;
  double periapsis = 0.0;     ///< The argument of periapsis, measured from the ascending node.
  double mean_anomaly = 0.0;  ///< The mean anomaly at time 0.
  WorldTime period{};

  struct State {
    glm::dvec3 offset{0.0};
    glm::dvec3 velocity{0.0};
  };
  /// Returns the offset from the parent's center in meters, and the velocity in meters per second.
  [[nodiscard]] State at(WorldTime time) const;
};

/// These return rotations about the x axis and the z axis, by an angle in degrees.
glm::dmat3 about_x(double angle);
glm::dmat3 about_z(double angle);

}  // namespace stillpoint::engine
