#include "world/scene/kepler.h"

#include <cmath>

#include "base/checks.h"
#include "base/errors.h"
#include "base/space/trigonometry.h"

namespace stillpoint::engine {
namespace {

/// Returns the Stumpff functions C and S.
std::pair<double, double> stumpff(double z) {
  if (std::abs(z) < 0.1) {
    const auto series = [&](double order) {
      double sum = 1.0;
      for (int term = 6; term > 0; --term) sum = 1.0 - z * sum / ((order + 2 * term - 1) * (order + 2 * term));
      return sum;
    };
    return {series(2.0) / 2.0, series(3.0) / 6.0};
  }
  const double root = std::sqrt(std::abs(z));
  if (z > 0.0) return {(1.0 - std::cos(root)) / z, (root - std::sin(root)) / (z * root)};
  return {(1.0 - std::cosh(root)) / z, (root - std::sinh(root)) / (z * root)};
}

/// Returns the angle from one direction to another about an axis, in degrees from 0 to 360.
double angle_about(const glm::dvec3& axis, const glm::dvec3& from, const glm::dvec3& to) {
  return std::fmod(std::atan2(glm::dot(glm::cross(from, to), axis), glm::dot(from, to)) / radians_per_degree + 360.0,
                   360.0);
}

}  // namespace

Motion along_conic(double attraction, const Motion& start, double seconds) {
  const glm::dvec3 point = start.position - Position{};
  const double distance = glm::length(point);
  if (attraction <= 0.0 || distance == 0.0)
    return {start.position + start.velocity * seconds, start.rotation, start.velocity, start.spin};
  const double root = std::sqrt(attraction);
  const double radial = glm::dot(point, start.velocity) / root;
  const double inverse_axis = 2.0 / distance - glm::dot(start.velocity, start.velocity) / attraction;
  double anomaly = root * seconds / distance;
  if (inverse_axis > 0.0) {
    seconds = std::remainder(seconds, 2.0 * pi / (root * inverse_axis * std::sqrt(inverse_axis)));
    anomaly = std::clamp(root * seconds / distance, -pi / std::sqrt(inverse_axis), pi / std::sqrt(inverse_axis));
  } else if (const double scale = std::sqrt(-inverse_axis); scale > 0.0) {
    anomaly = std::asinh(anomaly * scale) / scale;
  }
  // Laguerre's method converges from any start, where Newton's may not.
  double c = 0.0;
  double s = 0.0;
  double now = distance;
  for (int iteration = 0; iteration < 60; ++iteration) {
    const double z = inverse_axis * anomaly * anomaly;
    std::tie(c, s) = stumpff(z);
    const double bend = 1.0 - inverse_axis * distance;
    const double error = anomaly * (anomaly * (radial * c + bend * anomaly * s) + distance) - root * seconds;
    now = anomaly * (radial * (1.0 - z * s) + bend * anomaly * c) + distance;
    const double second = radial * (1.0 - z * c) + bend * anomaly * (1.0 - z * s);
    const double step = 5.0 * error / (now + std::sqrt(std::abs(16.0 * now * now - 20.0 * error * second)));
    if (std::abs(step) <= 4e-15 * std::abs(anomaly)) break;
    anomaly -= step;
  }
  // The displacement is computed by itself, so that it keeps its precision far from the center.
  const double squared = anomaly * anomaly;
  const glm::dvec3 moved =
      point * (-squared * c / distance) + start.velocity * (seconds - squared * anomaly * s / root);
  const glm::dvec3 velocity = point * (root * anomaly * (inverse_axis * squared * s - 1.0) / (now * distance)) +
                              start.velocity * (1.0 - squared * c / now);
  return {start.position + moved, start.rotation, velocity, start.spin};
}

stillpoint::Orbit elements_of(double attraction, double radius, const glm::dvec3& point, const glm::dvec3& velocity) {
  const double distance = glm::length(point);
  if (distance == 0.0) throw Error("the motion is at the center of its body, where there is no orbit");
  const glm::dvec3 momentum = glm::cross(point, velocity);
  const glm::dvec3 pole = momentum != glm::dvec3(0.0) ? glm::normalize(momentum) : axes_around(point / distance)[0];
  const glm::dvec3 eccentricity = glm::cross(velocity, momentum) / attraction - point / distance;
  const double e = glm::length(eccentricity);
  // An equatorial orbit has no node and a circular one no periapsis, so their angles start from the direction before.
  const glm::dvec3 node =
      glm::length(glm::dvec2(pole)) > 1e-9 ? glm::dvec3(-pole.y, pole.x, 0.0) : glm::dvec3(1.0, 0.0, 0.0);
  const glm::dvec3 periapsis = e > 1e-9 ? eccentricity : node;
  const double axis = 1.0 / (2.0 / distance - glm::dot(velocity, velocity) / attraction);
  const bool is_closed = axis > 0.0 && std::isfinite(axis);
  stillpoint::Orbit orbit{.semi_major_axis = axis,
                          .eccentricity = e,
                          .inclination = std::atan2(glm::length(glm::dvec2(pole)), pole.z) / radians_per_degree,
                          .ascending_node = angle_about({0.0, 0.0, 1.0}, {1.0, 0.0, 0.0}, node),
                          .periapsis = angle_about(pole, node, periapsis),
                          .true_anomaly = angle_about(pole, periapsis, point),
                          .periapsis_altitude = glm::dot(momentum, momentum) / attraction / (1.0 + e) - radius,
                          .apoapsis_altitude = is_closed ? axis * (1.0 + e) - radius : HUGE_VAL};
  const double rate = std::sqrt(attraction / std::abs(axis * axis * axis));
  orbit.period = is_closed ? 2.0 * pi / rate : HUGE_VAL;
  // This is the eccentricity times the sine, or the hyperbolic sine, of the eccentric anomaly.
  const double sine = glm::dot(point, velocity) / std::sqrt(attraction * std::abs(axis));
  if (!is_closed) {
    orbit.time_to_periapsis = rate > 0.0 ? (std::asinh(sine / e) - sine) / rate : 0.0;
  } else {
    const double mean =
        e > 1e-9 ? std::atan2(sine, 1.0 - distance / axis) - sine : orbit.true_anomaly * radians_per_degree;
    orbit.time_to_periapsis = std::fmod(4.0 * pi - mean, 2.0 * pi) / rate;
  }
  return orbit;
}

std::pair<glm::dvec3, glm::dvec3> state_on(double attraction, const stillpoint::Orbit& orbit) {
  const double e = check_range("the eccentricity", orbit.eccentricity, 0.0, 1e6);
  check_range("the semi-major axis", orbit.semi_major_axis, -1e14, 1e14);
  for (const double angle : {orbit.inclination, orbit.ascending_node, orbit.periapsis, orbit.true_anomaly})
    check_range("an angle of the orbit", angle, -1e9, 1e9);
  const double parameter = orbit.semi_major_axis * (1.0 - e * e);
  if (!(parameter > 0.0))
    throw Error("the semi-major axis must be positive for an eccentricity under 1, and negative for one over 1");
  const SinCos anomaly = sin_cos(orbit.true_anomaly);
  if (!(1.0 + e * anomaly.cos > 1e-9))
    throw Error("the true anomaly is beyond the ends of the hyperbola: make it smaller");
  const glm::dmat3 axes = about_z(orbit.ascending_node) * about_x(orbit.inclination) * about_z(orbit.periapsis);
  return {axes * glm::dvec3(anomaly.cos, anomaly.sin, 0.0) * (parameter / (1.0 + e * anomaly.cos)),
          axes * glm::dvec3(-anomaly.sin, e + anomaly.cos, 0.0) * std::sqrt(attraction / parameter)};
}

}  // namespace stillpoint::engine
