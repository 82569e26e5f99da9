#pragma once

#include <array>

#include "lod/box.h"
#include "lod/eye.h"

namespace stillpoint::engine {

/// The pyramid that an eye sees. It has no near or far plane.
class Frustum {
 public:
  /// Of the part of the picture between two corners, which go from -1 to 1 across the whole.
  explicit Frustum(const Eye& eye, const glm::dvec2& low = {-1.0, -1.0}, const glm::dvec2& high = {1.0, 1.0});

  /// Whether all of the box is outside. Never true of a box that shows.
  [[nodiscard]] bool excludes(const Box& box) const;

 private:
  Position apex_;
  std::array<glm::dvec3, 5> inward_;
};

}  // namespace stillpoint::engine
