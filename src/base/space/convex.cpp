#include "base/space/convex.h"

#include <cmath>

namespace stillpoint::engine {

SurfaceDistance RoundedBox::gap(const glm::dvec3& point) const {
  const glm::dvec3 outward = point - glm::clamp(point, -half_size, half_size);
  const double outside = glm::length(outward);
  if (outside > 0.0) return {outside - radius, outward / outside};
  const glm::dvec3 depth = half_size - glm::abs(point);
  const int axis = depth.z <= depth.x && depth.z <= depth.y ? 2 : depth.x <= depth.y ? 0 : 1;
  glm::dvec3 normal(0.0);
  normal[axis] = std::copysign(1.0, point[axis]);
  return {-depth[axis] - radius, normal};
}

SurfaceDistance Triangle::gap(const glm::dvec3& point) const {
  // The closest point is the projection onto the triangle's plane, unless that falls outside an edge. It is then on the
  // nearest such edge.
  const glm::dvec3 front = glm::cross(b - a, c - a);
  glm::dvec3 outward = front * (glm::dot(point - a, front) / glm::dot(front, front));
  double nearest = HUGE_VAL;
  const auto try_edge = [&](const glm::dvec3& from, const glm::dvec3& to) {
    const glm::dvec3 edge = to - from;
    const glm::dvec3 offset = point - from;
    if (glm::dot(glm::cross(edge, offset), front) >= 0.0) return;
    const glm::dvec3 from_edge = offset - edge * glm::clamp(glm::dot(offset, edge) / glm::dot(edge, edge), 0.0, 1.0);
    if (glm::dot(from_edge, from_edge) >= nearest) return;
    nearest = glm::dot(from_edge, from_edge);
    outward = from_edge;
  };
  try_edge(a, b);
  try_edge(b, c);
  try_edge(c, a);
  const double distance = glm::length(outward);
  return {distance, distance > 1e-9 ? outward / distance : glm::normalize(front)};
}

}  // namespace stillpoint::engine
