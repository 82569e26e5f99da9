#pragma once

#include <optional>

#include "ground/ground.h"

namespace stillpoint::engine {

/// In a body's frame, in meters from its center.
struct Ray {
  glm::dvec3 origin{0.0};
  glm::dvec3 direction{0.0, 0.0, -1.0};  ///< A unit vector.
  double range = HUGE_VAL;

  [[nodiscard]] glm::dvec3 at(double distance) const { return origin + direction * distance; }
};

/// Where a ray or a moving sphere met the ground.
struct GroundHit {
  double distance = 0.0;
  Location location;
  glm::dvec3 normal{0.0, 0.0, 1.0};
};

/// The distances along a ray, within its range, that are in a box. For a miss, `low` is over `high`.
Range box_span(const Ray& ray, const glm::dvec3& low, const glm::dvec3& high);

/// The distances along a ray, within its range, at which a sphere of `radius` might touch the ground. They end where
/// it is surely under the ground, or has left for good.
std::optional<Range> shell_span(const Ground& ground, const Ray& ray, double radius);

/// The distance at which a sphere on a ray comes down to the sea. None from below it, and on a dry body.
std::optional<double> sea_distance(const Ground& ground, const Ray& ray, double radius);

}  // namespace stillpoint::engine
