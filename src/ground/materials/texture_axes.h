#pragma once

#include <glm/glm.hpp>

namespace stillpoint::engine {

/// Returns east, north and up for the projection of a material's textures. A texture that is not shuffled needs the
/// same axes over a whole region, so its vertical is rounded to steps of about 7 degrees.
inline glm::dmat3 texture_axes(glm::dvec3 up, bool is_shuffled) {
  if (!is_shuffled) up = glm::normalize(glm::round(up * 8.0));
  const glm::dvec3 east =
      up.x != 0.0 || up.y != 0.0 ? glm::normalize(glm::dvec3(-up.y, up.x, 0.0)) : glm::dvec3(1.0, 0.0, 0.0);
  return {east, glm::cross(up, east), up};
}

}  // namespace stillpoint::engine
