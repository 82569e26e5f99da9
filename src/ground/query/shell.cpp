#include "ground/query/shell.h"

#include <algorithm>

namespace stillpoint::engine {
namespace {

/// Returns the interval of a line's parameter in which the line is within `radius` of the origin.
Range inside_sphere(const glm::dvec3& origin, const glm::dvec3& direction, double radius) {
  const double squared_speed = glm::dot(direction, direction);
  const double nearest = -glm::dot(origin, direction) / squared_speed;
  // Working from the closest point avoids the usual discriminant, which cancels catastrophically from far away.
  const glm::dvec3 pass = origin + direction * nearest;
  const double squared = (radius * radius - glm::dot(pass, pass)) / squared_speed;
  return squared < 0.0 ? Range::none() : Range{nearest, nearest}.widened(std::sqrt(squared));
}

}  // namespace

double distance_to_level(const Shape& shape, const Ray& ray, double level) {
  if (shape.flat()) return ray.direction.z < 0.0 ? (level - ray.origin.z) / ray.direction.z : -1.0;
  const glm::dvec3 rounding(1.0, 1.0, (shape.radius() + level) / (shape.polar_radius() + level));
  return inside_sphere(ray.origin * rounding, ray.direction * rounding, shape.radius() + level).low;
}

GroundHit rim_hit(const Shape& plane, const glm::dvec3& point, double distance) {
  const int axis = std::abs(point.x) > std::abs(point.y) ? 0 : 1;
  GroundHit side{distance, plane.locate(point), glm::dvec3(0.0)};
  side.normal[axis] = std::copysign(1.0, point[axis]);
  return side;
}

Range box_span(const Ray& ray, const glm::dvec3& low, const glm::dvec3& high) {
  Range span{0.0, ray.range};
  for (int axis = 0; axis < 3; ++axis) {
    const double from = ray.origin[axis];
    if (ray.direction[axis] == 0.0) {
      if (from < low[axis] || from > high[axis]) return Range::none();
      continue;
    }
    const double first = (low[axis] - from) / ray.direction[axis];
    const double second = (high[axis] - from) / ray.direction[axis];
    span = span.clipped_to({std::min(first, second), std::max(first, second)});
  }
  return span;
}

std::optional<Range> shell_span(const Ground& ground, const Ray& ray, double radius) {
  const Shape& shape = ground.shape();
  const Range heights = ground.height_bounds().widened(0.1);
  Range span{0.0, ray.range};
  double floor = HUGE_VAL;
  if (shape.flat()) {
    const double half = shape.radius() + radius;
    span = box_span(ray, {-half, -half, -HUGE_VAL}, {half, half, heights.high + radius});
    if (ray.direction.z < 0.0) floor = (heights.low - ray.origin.z) / ray.direction.z;
    if (ray.origin.z < heights.low) floor = 0.0;
  } else {
    span = span.clipped_to(inside_sphere(ray.origin, ray.direction, shape.radius() + heights.high + radius));
    const double core = std::max(shape.polar_radius() + heights.low, 0.05 * shape.radius());
    const Range under = inside_sphere(ray.origin, ray.direction, core);
    if (under.high >= 0.0) floor = under.low;
  }
  if (!(span.low <= span.high)) return std::nullopt;
  return Range{span.low, std::clamp(floor, span.low, span.high)};
}

std::optional<double> sea_distance(const Ground& ground, const Ray& ray, double radius) {
  const Shape& shape = ground.shape();
  const std::optional<double>& sea = ground.definition().sea_level;
  if (!sea) return std::nullopt;
  const bool level = ground.max_geoid_offset() == 0.0;
  double distance =
      distance_to_level(shape, ray, (level ? *sea : ground.sea_at(shape.locate(ray.origin).site)) + radius);
  // A geoid is so gentle that each iteration is thousands of times more accurate, unless the ray skims the sea.
  for (int iteration = 0; iteration < 3 && !level && distance >= 0.0 && distance < HUGE_VAL; ++iteration) {
    const double next = distance_to_level(shape, ray, ground.sea_at(shape.locate(ray.at(distance)).site) + radius);
    if (next >= 0.0 && next < HUGE_VAL) distance = next;
  }
  return distance >= 0.0 && distance <= ray.range && distance < 1e14 ? std::optional(distance) : std::nullopt;
}

}  // namespace stillpoint::engine
