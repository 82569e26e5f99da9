#pragma once

#include <algorithm>
#include <array>

#include "ground/lod/box.h"
#include "ground/lod/eye.h"

namespace stillpoint::engine {

/// The view frustum of an eye. It has no far plane, and its near plane passes through the eye.
class Frustum {
 public:
  /// Covers the part of the image between two corners, whose coordinates run from -1 to 1 across the whole image.
  explicit Frustum(const Eye& eye, const glm::dvec2& low = {-1.0, -1.0}, const glm::dvec2& high = {1.0, 1.0});

  /// Returns whether the box is wholly outside. The test is conservative: it is never true of a visible box.
  [[nodiscard]] bool excludes(const Box& box) const;
  /// The same test for a sphere, whose center is relative to the eye.
  [[nodiscard]] bool excludes(const glm::dvec3& center, double radius) const { return depth_of(center) < -radius; }
  /// Returns how far a point, relative to the eye, is inside the nearest plane. The result is negative outside.
  [[nodiscard]] double depth_of(const glm::dvec3& point) const {
    double depth = HUGE_VAL;
    for (const glm::dvec3& normal : inward_) depth = std::min(depth, glm::dot(point, normal));
    return depth;
  }

 private:
  Position apex_;
  std::array<glm::dvec3, 5> inward_;  ///< The planes' unit normals.
};

}  // namespace stillpoint::engine
