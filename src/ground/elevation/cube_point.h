#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "base/space/shape.h"

// This file locates sites in the grids of nodes on the cube's faces, and interpolates between the nodes.
namespace stillpoint::engine::elevation {

/// A site in fixed-point coordinates on its face. One step is 0.3 µm on Earth. That is far more than a site's rounding
/// error, so a site that was computed from a node of any grid maps back to exactly that node.
struct CubePoint {
  static constexpr int bits = 45;

  int face = 0;
  std::int64_t i = 0;  ///< Both coordinates are from 0 to 2^bits.
  std::int64_t j = 0;

  /// Takes a site on a globe. Only its direction matters.
  explicit CubePoint(const Site& site) : face(face_toward(site.at)) {
    const glm::dvec3& at = site.at;
    const double outward = std::abs(at[face % 3]);
    const FaceAxes& axes = face_axes(face);
    i = steps_of(face_from_cube(glm::dot(at, glm::dvec3(axes.i)) / outward));
    j = steps_of(face_from_cube(glm::dot(at, glm::dvec3(axes.j)) / outward));
  }
  /// Takes coordinates on face 0, and clamps them to the range from -1 to 1.
  explicit CubePoint(const glm::dvec2& face_point)
      : i(steps_of(std::min(face_point.x, 1.0))), j(steps_of(std::min(face_point.y, 1.0))) {}

  static std::int64_t steps_of(double coordinate) {
    // The comparison is false for NaN, which therefore stays on the face.
    return coordinate > -1.0 ? static_cast<std::int64_t>((coordinate + 1.0) * 0x1p44 + 0.5) : 0;
  }

  /// Returns the depth of the coarsest grid that has a node here. A grid has 2^depth steps along a face.
  [[nodiscard]] int node_depth() const {
    return bits - std::min(std::countr_zero(static_cast<std::uint64_t>(i | j)), bits);
  }
};

/// The square that contains a point, in a grid with 2^`depth` steps along a face, and the point's fractional position
/// in that square.
struct GridPlace {
  glm::vec<2, std::int64_t> square;
  glm::dvec2 fraction;

  GridPlace(const CubePoint& point, int depth) {
    const int shift = CubePoint::bits - depth;
    const std::int64_t last = (std::int64_t{1} << depth) - 1;
    square = {std::min(point.i >> shift, last), std::min(point.j >> shift, last)};
    fraction = glm::dvec2(point.i - (square.x << shift), point.j - (square.y << shift)) /
               static_cast<double>(std::int64_t{1} << shift);
  }
};

/// Interpolates between the 2 by 2 samples that start at `corner`. Rows are `stride` elements apart.
template <class T>
double bilinear(const T* corner, int stride, const glm::dvec2& fraction) {
  const auto row = [&](const T* at) { return at[0] * (1.0 - fraction.x) + at[1] * fraction.x; };
  return row(corner) * (1.0 - fraction.y) + row(corner + stride) * fraction.y;
}

/// Interpolates through the 4 by 4 samples around the same square (Keys, "Cubic Convolution Interpolation for Digital
/// Image Processing"). The surface has no crease, and reproduces each sample exactly.
template <class T>
double bicubic(const T* corner, int stride, const glm::dvec2& fraction) {
  const auto weights = [](double t) {
    const double rest = 1.0 - t;
    const double hump = -0.5 * t * rest;
    return std::array{hump * rest, rest + hump * (3.0 * t - 2.0), t + hump * (1.0 - 3.0 * t), hump * t};
  };
  const auto x = weights(fraction.x);
  const auto y = weights(fraction.y);
  const auto column = [&](const T* at) {
    return (at[-stride] * y[0] + at[0] * y[1]) + (at[stride] * y[2] + at[2 * stride] * y[3]);
  };
  return (column(corner - 1) * x[0] + column(corner) * x[1]) + (column(corner + 1) * x[2] + column(corner + 2) * x[3]);
}

}  // namespace stillpoint::engine::elevation
