#pragma once

#include <array>

#include "base/space/vectors.h"

namespace stillpoint::engine {

/// Returns the weights of the uniform quadratic B-spline, for a point that is `within` the middle one of three cells
/// whose centers hold the values. The weights are never negative, so the spline stays between its values, and its first
/// and second derivatives stay within their first and second differences.
inline std::array<double, 3> quadratic_weights(double within) {
  return {0.5 * (1.0 - within) * (1.0 - within), 0.5 + within * (1.0 - within), 0.5 * within * within};
}

/// Evaluates that spline in two dimensions. `value(i, j)` is called for i and j from 0 to 2.
template <class Value>
double quadratic_spline(const glm::dvec2& within, const Value& value) {
  const std::array across = quadratic_weights(within.x);
  const std::array down = quadratic_weights(within.y);
  double sum = 0.0;
  for (int j = 0; j < 3; ++j)
    sum += down[j] * (across[0] * value(0, j) + across[1] * value(1, j) + across[2] * value(2, j));
  return sum;
}

}  // namespace stillpoint::engine
