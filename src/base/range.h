#pragma once

#include <algorithm>
#include <cmath>

#include "base/space/vectors.h"

namespace stillpoint::engine {

/// A closed interval of real numbers.
struct Range {
  double low = 0.0;
  double high = 0.0;

  /// Returns the empty interval, from which `include` can accumulate bounds.
  static constexpr Range none() { return {HUGE_VAL, -HUGE_VAL}; }

  [[nodiscard]] double span() const { return high - low; }
  [[nodiscard]] Range widened(double margin) const { return {low - margin, high + margin}; }
  /// If the two intervals do not overlap, the result's `low` is greater than its `high`.
  [[nodiscard]] Range clipped_to(const Range& other) const {
    return {std::max(low, other.low), std::min(high, other.high)};
  }
  void include(double value) { include(Range{value, value}); }
  void include(const Range& other) {
    low = other.low < low ? other.low : low;
    high = other.high > high ? other.high : high;
  }
};

/// An axis-aligned bounding box, which is a range on each axis of a glm vector. It is empty by default.
template <class Vector>
struct Aabb {
  Vector low{HUGE_VALF};
  Vector high{-HUGE_VALF};

  [[nodiscard]] Vector size() const { return high - low; }
  [[nodiscard]] Vector center() const { return (low + high) / Vector(2); }
  void include(const Vector& point) { include(Aabb{point, point}); }
  void include(const Aabb& other) {
    low = glm::min(low, other.low);
    high = glm::max(high, other.high);
  }
};

}  // namespace stillpoint::engine
