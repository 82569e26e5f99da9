#pragma once

#include <chrono>

#include "base/space/vectors.h"

namespace stillpoint::engine {

/// Time since the world began.
using WorldTime = std::chrono::microseconds;

/// About 100,000 years.
inline constexpr double max_seconds = 3.2e12;

/// Throws unless `seconds` is finite and within `max_seconds`.
WorldTime world_time(double seconds);
inline double seconds_of(WorldTime time) { return static_cast<double>(time.count()) / 1e6; }

/// How far through its period something is, in degrees. As precise after an age as at the start.
inline double phase_of(WorldTime time, WorldTime period) {
  return 360.0 * static_cast<double>((time % period).count()) / static_cast<double>(period.count());
}

/// A Kepler ellipse. Angles are in degrees, from the x-y plane and the x axis of the parent's non-rotating frame.
struct Orbit {
  static constexpr double max_eccentricity = 0.99;

  double semi_major_axis = 0.0;
  double eccentricity = 0.0;
  double inclination = 0.0;
  double ascending_node = 0.0;
  double periapsis = 0.0;     ///< From the ascending node.
  double mean_anomaly = 0.0;  ///< At time 0.
  WorldTime period{};

  struct State {
    glm::dvec3 offset{0.0};
    glm::dvec3 velocity{0.0};
  };
  [[nodiscard]] State at(WorldTime time) const;
};

/// Turns about the x axis, and about the z axis, by degrees.
glm::dmat3 about_x(double angle);
glm::dmat3 about_z(double angle);

}  // namespace stillpoint::engine
