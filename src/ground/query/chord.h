#pragma once

#include <algorithm>

#include "ground/noise/lanes.h"
#include "ground/query/shell.h"

// Height tiles are grids in face coordinates, in which a straight ray is slightly curved. A traversal therefore cuts
// its ray into chords, which are straight in face coordinates and height, and stay within a known distance of the ray.
namespace stillpoint::engine {

/// A line across a grid, in units of the grid's squares. Its parameter is the distance along a chord.
struct GridLine {
  glm::dvec2 origin;
  glm::dvec2 rate;
  glm::dvec2 inverse;  ///< The reciprocals of `rate`, which are huge but finite where that is zero.
  glm::ivec2 ahead;    ///< 1 on an axis along which the line ascends, and otherwise 0.

  [[nodiscard]] glm::dvec2 at(double distance) const { return origin + rate * distance; }
  /// Returns the same line on a grid that begins at `corner` and is `factor` times as fine.
  [[nodiscard]] GridLine zoomed(const glm::dvec2& corner, double factor) const {
    return {(origin - corner) * factor, rate * factor, inverse * (1.0 / factor), ahead};
  }

  /// Calls `visit(i, j, span)` for each square of a 4 by 4 grid that the line crosses within `span`, in order, until a
  /// call returns true. Returns whether one did. This is Amanatides and Woo's "A Fast Voxel Traversal Algorithm".
  template <class Visit>
  [[nodiscard]] STILLPOINT_INLINE bool cross_squares(const Range span, const Visit& visit) const {
    int i = std::clamp(static_cast<int>(origin.x + rate.x * span.low), 0, 3);
    int j = std::clamp(static_cast<int>(origin.y + rate.y * span.low), 0, 3);
    double exit_i = (i + ahead.x - origin.x) * inverse.x;
    double exit_j = (j + ahead.y - origin.y) * inverse.y;
    for (double entry = span.low;;) {
      const bool along_i = exit_i < exit_j;
      const double exit = along_i ? exit_i : exit_j;
      const int next_i = along_i ? i + 2 * ahead.x - 1 : i;
      const int next_j = along_i ? j : j + 2 * ahead.y - 1;
      if (((next_i | next_j) & ~3) != 0 && exit < span.high) {
        // The outer squares extend outward, so that rounding loses no part of the span.
        (along_i ? exit_i : exit_j) = HUGE_VAL;
        continue;
      }
      const double next = std::max(std::min(exit, span.high), entry);
      if (visit(i, j, Range{entry, next})) return true;
      if (next >= span.high) return false;
      entry = next;
      i = next_i;
      j = next_j;
      exit_i += along_i ? std::abs(inverse.x) : 0.0;
      exit_j += along_i ? 0.0 : std::abs(inverse.y);
    }
  }
};

/// A piece of a ray over one face.
struct Chord {
  int face = 0;
  double start = 0.0;  ///< The distance along the ray at which it begins.
  double length = 0.0;
  GridLine line;        ///< The whole face is the square from 0 to 1.
  double height = 0.0;  ///< The height above the datum at the start.
  double climb = 0.0;   ///< The rise in height for each meter.
  double error = 0.0;   ///< The chord is within this many meters of the ray.

  /// Returns the finest even level, up to `finest`, whose cells are at least as wide as the chord and as `least_width`,
  /// in faces.
  [[nodiscard]] int covering_level(int finest, double least_width = 0.0) const;
};

/// Cuts rays into chords. It remembers where the last ray began, which the rays of one sensor have in common.
class ChordCutter {
 public:
  explicit ChordCutter(const Shape& shape) : shape_(shape) {}

  /// Returns the longest chord that begins at `start`, ends within the ray's range, and is within `error` meters of the
  /// ray, plus `spread` for each meter along the chord.
  Chord cut(const Ray& ray, double start, double error, double spread);

  /// Returns the unit normal, in the body's frame, of a surface that rises by `slope` meters over a whole face along
  /// its i and j axes.
  [[nodiscard]] glm::dvec3 normal(int face, const Location& location, const glm::dvec2& slope) const;
  /// Does the same as `Shape::locate`, to within rounding, and is faster on a sphere.
  [[nodiscard]] Location locate(const glm::dvec3& point) const;

 private:
  /// A point, and its face coordinates from 0 to 1 with its height.
  struct FacePoint {
    glm::dvec3 point{NAN};
    int face = 0;
    glm::dvec3 place{0.0};
  };
  /// Projects a point onto a face, or onto its own face if `face` is negative.
  [[nodiscard]] FacePoint project(const glm::dvec3& point, int face) const;

  Shape shape_;
  FacePoint first_;
  FacePoint last_;
};

}  // namespace stillpoint::engine
