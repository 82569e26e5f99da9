#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "base/space/shape.h"

// Grids of nodes on the cube's faces, and interpolation between them.
namespace stillpoint::engine::elevation {

/// A site in whole steps of its face: 0.3 µm on Earth. That is far more than a site's own rounding, so one that was
/// made from a node of any grid comes back to that node exactly.
struct CubePoint {
  static constexpr int bits = 45;

  int face = 0;
  std::int64_t i = 0;  ///< From 0 to 2^bits.
  std::int64_t j = 0;

  /// Of a globe's site, or any multiple of one.
  explicit CubePoint(const Site& site) {
    const glm::dvec3& at = site.at;
    const glm::dvec3 size = glm::abs(at);
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    face = axis + (at[axis] < 0.0 ? 3 : 0);
    const FaceAxes& axes = face_axes(face);
    i = steps_of(face_from_cube(glm::dot(at, glm::dvec3(axes.i)) / size[axis]));
    j = steps_of(face_from_cube(glm::dot(at, glm::dvec3(axes.j)) / size[axis]));
  }
  /// From coordinates on face 0, which are clamped to the range from -1 to 1.
  explicit CubePoint(const glm::dvec2& face_point)
      : i(steps_of(std::min(face_point.x, 1.0))), j(steps_of(std::min(face_point.y, 1.0))) {}

  static std::int64_t steps_of(double coordinate) {
    // Written so that a site that is no number stays on the face.
    return coordinate > -1.0 ? static_cast<std::int64_t>((coordinate + 1.0) * 0x1p44 + 0.5) : 0;
  }

  /// The coarsest grid that has a node here has 2 to this power of steps along a face.
  [[nodiscard]] int node_depth() const {
    return bits - std::min(std::countr_zero(static_cast<std::uint64_t>(i | j)), bits);
  }
};

/// The square that a point is in, of a grid with 2^`depth` steps along a face, and how far across it the point is.
struct GridPlace {
  glm::vec<2, std::int64_t> square;
  glm::dvec2 share;

  GridPlace(const CubePoint& point, int depth) {
    const int shift = CubePoint::bits - depth;
    const std::int64_t last = (std::int64_t{1} << depth) - 1;
    square = {std::min(point.i >> shift, last), std::min(point.j >> shift, last)};
    share = glm::dvec2(point.i - (square.x << shift), point.j - (square.y << shift)) /
            static_cast<double>(std::int64_t{1} << shift);
  }
};

/// Of the four samples from `corner` on, in rows that are `stride` apart.
template <class T>
double bilinear(const T* corner, int stride, const glm::dvec2& share) {
  const auto row = [&](const T* at) { return at[0] * (1.0 - share.x) + at[1] * share.x; };
  return row(corner) * (1.0 - share.y) + row(corner + stride) * share.y;
}

/// The same through those and the twelve around them: Keys, "Cubic Convolution Interpolation for Digital Image
/// Processing". It has no crease, and at a sample it is that sample to the bit.
template <class T>
double bicubic(const T* corner, int stride, const glm::dvec2& share) {
  const auto weights = [](double t) {
    const double rest = 1.0 - t;
    const double hump = -0.5 * t * rest;
    return std::array{hump * rest, rest + hump * (3.0 * t - 2.0), t + hump * (1.0 - 3.0 * t), hump * t};
  };
  const auto x = weights(share.x);
  const auto y = weights(share.y);
  const auto column = [&](const T* at) {
    return (at[-stride] * y[0] + at[0] * y[1]) + (at[stride] * y[2] + at[2 * stride] * y[3]);
  };
  return (column(corner - 1) * x[0] + column(corner) * x[1]) + (column(corner + 1) * x[2] + column(corner + 2) * x[3]);
}

}  // namespace stillpoint::engine::elevation
