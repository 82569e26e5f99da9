#include "graphics/sky/round_eye.h"

#include <algorithm>

namespace stillpoint::engine {

RoundEye::RoundEye(const DrawList& list) {
  const Shape& shape = list.setting.shape;
  const double sea = list.setting.sea_level.value_or(0.0);
  stretch = shape.flat() ? 1.0 : (shape.radius() + sea) / (shape.polar_radius() + sea);
  const glm::dvec3 point = (list.eye.position - Position{}) * glm::dvec3(1.0, 1.0, stretch);
  const double distance = glm::length(point);
  up = !shape.flat() && distance > 0.0 ? point / distance : glm::dvec3(0.0, 0.0, 1.0);
  height = shape.flat() ? point.z : std::max(distance, 0.1 * shape.radius()) - shape.radius();
  // As an eye would, the picture adapts about half way to the height of the sun; but not to that of a distant body.
  const double sun_rise =
      glm::mix(std::max(glm::dot(list.sun, up), 0.1), 0.7, glm::smoothstep(4.0, 30.0, height / shape.radius()));
  exposure = list.setting.appearance.exposure * std::sqrt(0.48 / sun_rise);
}

}  // namespace stillpoint::engine
