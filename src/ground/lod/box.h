#pragma once

#include "base/range.h"
#include "base/space/shape.h"

namespace stillpoint::engine {

/// A box in a body's frame, with its third axis up.
struct Box {
  Position center;
  glm::dmat3 axes{1.0};
  glm::dvec3 half_size{0.0};

  /// Holds all of a cell between two heights.
  static Box around(const Shape& shape, const Cell& cell, const Range& heights);

  /// Zero inside.
  [[nodiscard]] double distance_to(const Position& point) const;
};

}  // namespace stillpoint::engine
