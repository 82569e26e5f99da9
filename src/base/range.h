#pragma once

#include <algorithm>
#include <cmath>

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

}  // namespace stillpoint::engine
