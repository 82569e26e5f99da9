#pragma once

#include "lod/eye.h"

namespace stillpoint::engine::render {

/// Nothing nearer than this is drawn. Depth is this over the distance along the view axis, and there is no far plane.
inline constexpr double near_distance = 1.0 / 64;

/// A rectangle of a picture, in pixels from its bottom left. Large pictures are drawn a window at a time.
struct Window {
  glm::ivec2 corner{0};
  glm::ivec2 size{0};
  int samples = 1;  ///< Along each side of a pixel.

  /// Takes the eye's x and y, over the distance along the view axis, to -1 to 1 across the window: scale, then shift.
  [[nodiscard]] glm::dvec4 projection(const Lens& lens) const {
    const glm::dvec2 whole(lens.width, lens.height);
    return {2.0 * lens.focal_length() / glm::dvec2(size), (whole - glm::dvec2(2 * corner + size)) / glm::dvec2(size)};
  }
};

}  // namespace stillpoint::engine::render
