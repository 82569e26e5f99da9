#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "base/space/vectors.h"

// This file implements bicubic Hermite interpolation with limited derivatives, so that the surface does not overshoot
// at the top or the foot of a cliff. Where no limit applies, the surface is the same as that of `bicubic`.
namespace stillpoint::engine::elevation {

/// The height and the derivatives at one sample, per step of the grid. Every square that touches the sample uses the
/// same knot, so the surface has no crease.
struct Knot {
  double height = 0.0;
  double along_x = 0.0;
  double along_y = 0.0;
  double twist = 0.0;  ///< The mixed second derivative.
};

/// Takes the derivatives by central differences. Rows are `stride` apart.
template <class T>
Knot central_knot(const T* at, int stride) {
  const auto across = [](const T* middle) { return static_cast<double>(middle[1]) - middle[-1]; };
  return {static_cast<double>(at[0]), 0.5 * across(at), 0.5 * (static_cast<double>(at[stride]) - at[-stride]),
          0.25 * (across(at + stride) - across(at - stride))};
}

/// Scales the derivatives down until the knot's Bézier control points are between the lowest and the highest of the 3
/// by 3 samples around it. A patch stays within the hull of its control points, so it cannot overshoot. This is Barth
/// and Jespersen's slope limiter. `below` and `above` widen the range.
template <class T>
void limit_to_neighbors(Knot& knot, const T* at, int stride, double below = 0.0, double above = 0.0) {
  T low = at[0];
  T high = at[0];
  for (const T* row : {at - stride, at, at + stride}) {
    low = std::min({low, row[-1], row[0], row[1]});
    high = std::max({high, row[-1], row[0], row[1]});
  }
  const double room = 9.0 * std::min(knot.height - low + below, high - knot.height + above);
  const double excursion = 3.0 * (std::abs(knot.along_x) + std::abs(knot.along_y)) + std::abs(knot.twist);
  if (excursion <= room) return;
  const double factor = room / excursion;
  knot = {knot.height, knot.along_x * factor, knot.along_y * factor, knot.twist * factor};
}

/// Returns the number of smaller magnitude, or zero if the signs differ.
inline double minmod(double one, double other) {
  return std::max(std::min(one, other), 0.0) + std::min(std::max(one, other), 0.0);
}

/// Returns the limited knot at a tile's node. On an edge of the cube, the two faces have different samples beside the
/// edge, so each derivative there is limited only by the samples on its own axis. Both faces then give the edge the
/// same heights.
template <class T>
Knot node_knot(const T* at, int stride, bool on_cube_edge) {
  Knot knot = central_knot(at, stride);
  if (!on_cube_edge) {
    limit_to_neighbors(knot, at, stride);
    return knot;
  }
  const auto limited = [&](double slope, int step) {
    return minmod(slope, 1.5 * minmod(knot.height - at[-step], at[step] - knot.height));
  };
  return {knot.height, limited(knot.along_x, 1), limited(knot.along_y, stride), 0.0};
}

/// Interpolates a square from the knots at its corners, in row-major order. The result at a corner is exactly that
/// knot's height.
inline double hermite(const std::array<Knot, 4>& knots, const glm::dvec2& fraction) {
  const auto weights = [](double t) {
    const double rest = 1.0 - t;
    const double rise = t * t * (3.0 - 2.0 * t);
    return std::array{1.0 - rise, rise, t * rest * rest, -t * t * rest};
  };
  const auto blend = [](const std::array<double, 4>& by, double first, double second, double first_slope,
                        double second_slope) {
    return (first * by[0] + second * by[1]) + (first_slope * by[2] + second_slope * by[3]);
  };
  const auto x = weights(fraction.x);
  const auto heights = [&](const Knot& left, const Knot& right) {
    return blend(x, left.height, right.height, left.along_x, right.along_x);
  };
  const auto slopes = [&](const Knot& left, const Knot& right) {
    return blend(x, left.along_y, right.along_y, left.twist, right.twist);
  };
  return blend(weights(fraction.y), heights(knots[0], knots[1]), heights(knots[2], knots[3]),
               slopes(knots[0], knots[1]), slopes(knots[2], knots[3]));
}

}  // namespace stillpoint::engine::elevation
