#pragma once

#include <glm/mat4x4.hpp>

#include "ground/lod/frustum.h"

namespace stillpoint::engine::render {

/// The distance to the near plane, in meters. Depth is reversed: it is this value divided by the distance along the
/// view axis, and there is no far plane.
inline constexpr double near_distance = 1.0 / 64;

/// A rectangle of a picture, in pixels from its bottom left. A large picture is drawn one viewport at a time.
struct Viewport {
  glm::ivec2 corner{0};
  glm::ivec2 size{0};
  int samples = 1;  ///< The number of samples along each side of a pixel.

  /// Returns the matrix from an eye-relative offset on the body's axes to the viewport's clip space.
  [[nodiscard]] glm::mat4 projection(const Eye& eye) const {
    const glm::dvec2 whole(eye.lens.width, eye.lens.height);
    const glm::dvec2 scale = 2.0 * eye.lens.focal_length() / glm::dvec2(size);
    const glm::dvec2 shift = (whole - glm::dvec2(2 * corner + size)) / glm::dvec2(size);
    const glm::dmat3& axes = eye.body_from_eye;
    return glm::transpose(glm::dmat4({axes[0] * scale.x - axes[2] * shift.x, 0.0},
                                     {axes[1] * scale.y - axes[2] * shift.y, 0.0}, {0.0, 0.0, 0.0, near_distance},
                                     {-axes[2], 0.0}));
  }

  [[nodiscard]] bool is_whole_picture(const Lens& lens) const { return size == glm::ivec2(lens.width, lens.height); }
  [[nodiscard]] Frustum frustum(const Eye& eye) const {
    const glm::dvec2 whole(eye.lens.width, eye.lens.height);
    return Frustum(eye, glm::dvec2(2 * corner) / whole - 1.0, glm::dvec2(2 * (corner + size)) / whole - 1.0);
  }
};

}  // namespace stillpoint::engine::render
