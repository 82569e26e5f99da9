#pragma once

#include <optional>

#include "ground/ground.h"

namespace stillpoint::engine {

/// A ray in a body's frame, in meters from the body's center.
struct Ray {
  glm::dvec3 origin{0.0};
  glm::dvec3 direction{0.0, 0.0, -1.0};  ///< The direction must be a unit vector.
  double range = HUGE_VAL;
  /// The ground may be approximated to within `tolerance` meters, plus `spread` for each meter traveled. If both are
  /// zero, the ray is exact.
  double tolerance = 0.0;
  double spread = 0.0;

  [[nodiscard]] bool is_exact() const { return tolerance == 0.0 && spread == 0.0; }
  [[nodiscard]] double tolerance_at(double distance) const { return tolerance + spread * distance; }
  /// Returns the rest of the ray after `distance`, with its origin there.
  [[nodiscard]] Ray from(double distance) const {
    return {at(distance), direction, range - distance, tolerance_at(distance), spread};
  }
  [[nodiscard]] glm::dvec3 at(double distance) const { return origin + direction * distance; }
};

/// Where a ray or a moving sphere met the ground.
struct GroundHit {
  double distance = 0.0;
  Location location;
  glm::dvec3 normal{0.0, 0.0, 1.0};
  /// Whether an exact ray met ground that is almost vertical. The location may then be above or below the ray.
  bool on_cliff = false;

  /// Returns the point of a ray's hit. The location gives it more precisely than a distance from far away does.
  [[nodiscard]] glm::dvec3 point(const Shape& shape, const Ray& ray) const {
    return on_cliff ? ray.at(distance) : shape.point(location);
  }
};

/// Returns the hit of a ray that comes from outside a plane, and meets its side at `point` as a vertical wall.
GroundHit rim_hit(const Shape& plane, const glm::dvec3& point, double distance);

/// Returns the interval of distances along a ray, within its range, that lie in an axis-aligned box. For a miss, `low`
/// is greater than `high`.
Range box_span(const Ray& ray, const glm::dvec3& low, const glm::dvec3& high);

/// Clips a ray to the shell between the ground's lowest and highest possible heights. Returns the interval of distances
/// in which a sphere of `radius` might touch the ground. The interval ends where the ray is certainly underground, or
/// has left the shell.
std::optional<Range> shell_span(const Ground& ground, const Ray& ray, double radius);

/// Returns the distance at which a ray descends to the height `level`. It is negative or infinite if the ray never
/// does.
double distance_to_level(const Shape& shape, const Ray& ray, double level);

/// Returns the distance at which a sphere that moves along a ray descends to sea level. Returns nothing if the sphere
/// misses that or starts below it, or if the body has no sea. ground/water/water_rays.h finds the water itself.
std::optional<double> sea_distance(const Ground& ground, const Ray& ray, double radius);

}  // namespace stillpoint::engine
