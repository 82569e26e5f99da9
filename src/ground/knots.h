#pragma once

#include <algorithm>
#include <span>

#include "ground/definition.h"

namespace stillpoint::engine {

/// Evaluates the piecewise linear function through one or more knots. It is constant beyond the first and the last.
inline double interpolate(std::span<const Knot> knots, double x) {
  const auto above = std::ranges::upper_bound(knots, x, {}, &Knot::x);
  if (above == knots.begin()) return above->y;
  const Knot& below = *(above - 1);
  if (above == knots.end()) return below.y;
  return below.y + (above->y - below.y) * (x - below.x) / (above->x - below.x);
}

}  // namespace stillpoint::engine
