#include "base/space/rotation.h"

#include "base/space/trigonometry.h"

namespace stillpoint::engine {

glm::dquat rotation_by(const glm::dvec3& turn) {
  const double angle = glm::length(turn);
  if (angle == 0.0) return no_rotation;
  const SinCos half = sin_cos(angle / 2 / radians_per_degree);
  return {half.cos, turn * (half.sin / angle)};
}

glm::dvec3 rotation_vector(const glm::dquat& rotation) {
  const glm::dvec3 axis = glm::dvec3(rotation.x, rotation.y, rotation.z) * (rotation.w < 0.0 ? -1.0 : 1.0);
  const double sine = glm::length(axis);
  return sine == 0.0 ? axis : axis * (2.0 * atan2_degrees(sine, glm::abs(rotation.w)) * radians_per_degree / sine);
}

glm::dquat rotation_between(const glm::dvec3& from, const glm::dvec3& to) {
  const double cosine = glm::dot(from, to);
  if (cosine < 1e-12 - 1.0) return {0.0, axes_around(from)[0]};
  return glm::normalize(glm::dquat(1.0 + cosine, glm::cross(from, to)));
}

glm::dmat3 axes_around(const glm::dvec3& up) {
  const glm::dvec3 across = glm::abs(up.z) < 0.9 ? glm::dvec3(-up.y, up.x, 0.0) : glm::dvec3(up.z, 0.0, -up.x);
  const glm::dvec3 first = glm::normalize(across);
  return {first, glm::cross(up, first), up};
}

}  // namespace stillpoint::engine
