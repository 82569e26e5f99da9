#include "graphics/sky/spherical_eye.h"

#include <algorithm>

namespace stillpoint::engine {

SphericalEye::SphericalEye(const DrawList& list) {
  const Shape& shape = list.body.shape;
  const double sea = list.body.sea_level.value_or(0.0);
  z_scale = shape.flat() ? 1.0 : (shape.radius() + sea) / (shape.polar_radius() + sea);
  const glm::dvec3 point = (list.eye.position - Position{}) * glm::dvec3(1.0, 1.0, z_scale);
  const double distance = glm::length(point);
  up = !shape.flat() && distance > 0.0 ? point / distance : glm::dvec3(0.0, 0.0, 1.0);
  height = shape.flat() ? point.z : std::max(distance, 0.1 * shape.radius()) - shape.radius();
  // Like a human eye, the exposure adapts about halfway to the sun's elevation. It does not adapt to a distant body.
  const double sun_cosine =
      glm::mix(std::max(glm::dot(list.sun, up), 0.1), 0.7, glm::smoothstep(4.0, 30.0, height / shape.radius()));
  exposure = list.body.appearance.exposure * std::sqrt(0.48 / sun_cosine);
}

}  // namespace stillpoint::engine
