#include "graphics/scene/default_sun.h"

namespace stillpoint::engine {

SunAngles viewpoint_sun_angles(const Viewpoint& viewpoint) {
  return viewpoint.sun.value_or(SunAngles{viewpoint.attitude.heading - 100.0, 28.0});
}

glm::dvec3 viewpoint_sun(const Shape& shape, const Viewpoint& viewpoint) {
  const SunAngles angles = viewpoint_sun_angles(viewpoint);
  const glm::dvec3 sun =
      shape.body_from_local(viewpoint.place.where) * local_direction(angles.azimuth, angles.elevation);
  return viewpoint.sun ? sun : sun_from_orbit(shape, sun, viewpoint.place.position);
}

glm::dvec3 sun_from_orbit(const Shape& shape, const glm::dvec3& sun, const Position& eye) {
  const Location below = shape.locate(eye);
  return glm::normalize(sun + shape.up(below.site) * 0.6 * glm::smoothstep(0.1, 1.5, below.height * shape.curvature()));
}

}  // namespace stillpoint::engine
