#pragma once

#include "base/range.h"
#include "base/space/shape.h"

namespace stillpoint::engine {

/// An oriented bounding box in a body's frame. Its third axis points up.
struct Box {
  Position center;
  glm::dmat3 axes{1.0};
  glm::dvec3 half_size{0.0};

  /// Returns a box that contains all of a cell between two heights.
  static Box around(const Shape& shape, const Cell& cell, const Range& heights);

  /// Returns zero for a point inside the box.
  [[nodiscard]] double distance_to(const Position& point) const;
};

}  // namespace stillpoint::engine
