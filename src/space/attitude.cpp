#include "space/attitude.h"

#include "space/trigonometry.h"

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

}  // namespace stillpoint::engine
