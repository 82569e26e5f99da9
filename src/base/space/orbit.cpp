#include "base/space/orbit.h"

#include <cmath>

#include "base/errors.h"
#include "base/space/trigonometry.h"

namespace stillpoint::engine {

WorldTime world_time(double seconds) {
  if (!(std::abs(seconds) <= max_seconds))
    throw_error("the time {} s is out of range: keep it within 3.2e12 s (100,000 years)", seconds);
  return WorldTime(std::llround(seconds * 1e6));
}

glm::dmat3 about_x(double angle) {
  const SinCos turn = sin_cos(angle);
  return {{1.0, 0.0, 0.0}, {0.0, turn.cos, turn.sin}, {0.0, -turn.sin, turn.cos}};
}

glm::dmat3 about_z(double angle) {
  const SinCos turn = sin_cos(angle);
  return {{turn.cos, turn.sin, 0.0}, {-turn.sin, turn.cos, 0.0}, {0.0, 0.0, 1.0}};
}

Orbit::State Orbit::at(WorldTime time) const {
  const double mean = std::fmod(std::fmod(mean_anomaly + phase_of(time, period), 360.0) + 360.0, 360.0);
  // Newton's method solves Kepler's equation. Starting from the apoapsis, it never overshoots.
  double eccentric = 180.0;
  SinCos angle = sin_cos(eccentric);
  for (int iteration = 0; iteration < 40; ++iteration) {
    const double step =
        (eccentric - eccentricity * angle.sin / radians_per_degree - mean) / (1.0 - eccentricity * angle.cos);
    eccentric -= step;
    angle = sin_cos(eccentric);
    if (std::abs(step) < 1e-10) break;
  }
  const double minor = semi_major_axis * std::sqrt(1.0 - eccentricity * eccentricity);
  const double rate = 2.0 * pi / seconds_of(period) / (1.0 - eccentricity * angle.cos);
  const glm::dmat3 parent_from_plane = about_z(ascending_node) * about_x(inclination) * about_z(periapsis);
  return {parent_from_plane * glm::dvec3(semi_major_axis * (angle.cos - eccentricity), minor * angle.sin, 0.0),
          parent_from_plane * glm::dvec3(-semi_major_axis * angle.sin, minor * angle.cos, 0.0) * rate};
}

}  // namespace stillpoint::engine
