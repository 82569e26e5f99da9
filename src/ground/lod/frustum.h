#pragma once

#include <algorithm>
#include <array>

#include "ground/lod/box.h"
#include "ground/lod/eye.h"

namespace stillpoint::engine {

/// The pyramid that an eye sees. It has no near or far plane.
class Frustum {
 public:
  /// Of the part of the picture between two corners, which go from -1 to 1 across the whole.
  explicit Frustum(const Eye& eye, const glm::dvec2& low = {-1.0, -1.0}, const glm::dvec2& high = {1.0, 1.0});

  /// Whether all of the box is outside. Never true of a box that shows.
  [[nodiscard]] bool excludes(const Box& box) const;
  /// The same of a ball, whose center is given from the eye.
  [[nodiscard]] bool excludes(const glm::dvec3& center, double radius) const { return depth_of(center) < -radius; }
  /// How far a point, given from the eye, is inside the nearest side. Negative outside.
  [[nodiscard]] double depth_of(const glm::dvec3& point) const {
    double depth = HUGE_VAL;
    for (const glm::dvec3& normal : inward_) depth = std::min(depth, glm::dot(point, normal));
    return depth;
  }

 private:
  Position apex_;
  std::array<glm::dvec3, 5> inward_;
};

}  // namespace stillpoint::engine
