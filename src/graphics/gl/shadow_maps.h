#pragma once

#include <functional>

#include <glm/mat4x4.hpp>

#include "graphics/gl/gl.h"
#include "graphics/scene/draw_list.h"

namespace stillpoint::engine::render {

/// One cascade of the shadow map, which covers a cube that faces the sun. Positions are in meters relative to the eye.
struct ShadowCascade {
  glm::dmat3 body_from_light{1.0};  ///< The z axis points toward the sun.
  glm::dvec3 center{0.0};           ///< On the light's axes.
  double half_width = 0.0;
  double texel = 0.0;  ///< The width of a texel, in meters.

  /// Returns the matrix from an offset on the body's axes to clip space. Depth increases toward the sun.
  [[nodiscard]] glm::mat4 projection() const;
  /// Whether a sphere can cast a shadow into the cascade.
  [[nodiscard]] bool may_be_shadowed_by(const glm::dvec3& offset, double radius) const;
};

/// The size of the `cascades` array in `shadow.glsl`.
inline constexpr int max_cascades = 7;

/// Returns the number of texels along each side of a shadow map, which grows with the picture's height.
int shadow_side(const Lens& lens);

/// Fits cascades to what is in view, nearest first, each five times as wide as the cascade before it. They are snapped
/// to whole texels, so shadows do not shimmer as the eye moves.
std::vector<ShadowCascade> fit_cascades(const DrawList& list);

/// The depth texture that the sun's shadows are drawn into, with one layer for each cascade.
class ShadowMaps {
 public:
  explicit ShadowMaps(int side = 3);

  /// Binds and clears the layer of each cascade in turn, and calls `draw_casters` to fill it.
  void draw(const Lens& lens, std::span<const ShadowCascade> cascades,
            const std::function<void(const ShadowCascade&)>& draw_casters);
  [[nodiscard]] GLuint texture() const { return texture_.name(); }

 private:
  int side_;
  Handle texture_;
  Handle framebuffer_ = make_framebuffer({}, nullptr);
};

}  // namespace stillpoint::engine::render
