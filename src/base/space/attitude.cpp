#include "base/space/attitude.h"

#include "base/space/trigonometry.h"

namespace stillpoint::engine {

glm::dvec3 local_direction(double azimuth, double elevation) {
  const SinCos bearing = sin_cos(azimuth);
  const SinCos rise = sin_cos(elevation);
  return {bearing.sin * rise.cos, bearing.cos * rise.cos, rise.sin};
}

glm::dmat3 local_from_eye(const Attitude& attitude) {
  const SinCos heading = sin_cos(attitude.heading);
  const SinCos roll = sin_cos(attitude.roll);
  const glm::dvec3 forward = local_direction(attitude.heading, attitude.pitch);
  const glm::dvec3 right(heading.cos, -heading.sin, 0.0);
  const glm::dvec3 up = glm::cross(right, forward);
  return {right * roll.cos - up * roll.sin, up * roll.cos + right * roll.sin, -forward};
}

glm::dmat3 local_from_object(const Attitude& attitude) {
  const glm::dmat3 eye = local_from_eye(attitude);
  return {eye[0], -eye[2], eye[1]};
}

Attitude attitude_of(const glm::dmat3& local_from_object) {
  const glm::dvec3& right = local_from_object[0];
  const glm::dvec3& forward = local_from_object[1];
  const double horizontal = glm::length(glm::dvec2(forward));
  const double pitch = atan2_degrees(forward.z, horizontal);
  // Pointing straight up or down, heading and roll turn about the same axis (gimbal lock), so the roll is set to zero.
  const bool vertical = horizontal < 1e-9;
  const double heading = vertical ? atan2_degrees(-right.y, right.x) : atan2_degrees(forward.x, forward.y);
  return {heading < -1e-9 ? heading + 360.0 : glm::max(heading, 0.0), pitch,
          vertical ? 0.0 : atan2_degrees(-right.z, local_from_object[2].z)};
}

}  // namespace stillpoint::engine
