#pragma once

#include <optional>

#include "ground/ground.h"

namespace stillpoint::engine {

/// A ray in a body's frame, in meters from the body's center.
struct Ray {
  glm::dvec3 origin{0.0};
  glm::dvec3 direction{0.0, 0.0, -1.0};  ///< The direction must be a unit vector.
  double range = HUGE_VAL;

  [[nodiscard]] glm::dvec3 at(double distance) const { return origin + direction * distance; }
};

/// Where a ray or a moving sphere met the ground.
struct GroundHit {
  double distance = 0.0;
  Location location;
  glm::dvec3 normal{0.0, 0.0, 1.0};
};

/// Returns the interval of distances along a ray, within its range, that lie in an axis-aligned box. For a miss, `low`
/// is greater than `high`.
Range box_span(const Ray& ray, const glm::dvec3& low, const glm::dvec3& high);

/// Clips a ray to the shell between the ground's lowest and highest possible heights. Returns the interval of distances
/// in which a sphere of `radius` might touch the ground. The interval ends where the ray is certainly underground, or
/// has left the shell.
std::optional<Range> shell_span(const Ground& ground, const Ray& ray, double radius);

/// Returns the distance at which a sphere that moves along a ray descends to the sea. Returns nothing if the sphere
/// misses the sea or starts below it, or if the body is dry.
std::optional<double> sea_distance(const Ground& ground, const Ray& ray, double radius);

}  // namespace stillpoint::engine
