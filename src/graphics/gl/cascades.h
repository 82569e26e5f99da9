#pragma once

#include <glm/mat4x4.hpp>

#include "graphics/scene/draw_list.h"

namespace stillpoint::engine::render {

/// One shadow map: a cube that faces the sun. Places are from the eye.
struct Cascade {
  glm::dmat3 body_from_light{1.0};  ///< Its z is toward the sun.
  glm::dvec3 center{0.0};           ///< On those axes.
  double half = 0.0;
  double texel = 0.0;

  /// From an offset on the body's axes to clip space. Depth rises toward the sun.
  [[nodiscard]] glm::mat4 projection() const;
  /// Whether a ball can throw a shadow into it.
  [[nodiscard]] bool takes(const glm::dvec3& offset, double radius) const;
};

inline constexpr int max_cascades = 7;

/// The texels along a side of each of a picture's shadow maps.
int shadow_side(const Lens& lens);

/// From the nearest thing in view outward, each five times as wide as the last. Their texels keep their places on the
/// ground while the eye moves, so shadows do not crawl.
std::vector<Cascade> fit_cascades(const DrawList& list);

}  // namespace stillpoint::engine::render
