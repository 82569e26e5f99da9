#include "base/space/cell.h"

#include <utility>

namespace stillpoint::engine {
namespace {

using Wide = glm::vec<3, std::int64_t>;

std::int64_t component(const Wide& point, const glm::ivec3& axis) {
  return point.x * axis.x + point.y * axis.y + point.z * axis.z;
}

}  // namespace

const FaceAxes& face_axes(int face) {
  static const std::array<FaceAxes, 6> axes{{
      {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
      {{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}},
      {{0, 0, 1}, {-1, 0, 0}, {0, -1, 0}},
      {{-1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
      {{0, -1, 0}, {0, 0, -1}, {1, 0, 0}},
      {{0, 0, -1}, {0, 1, 0}, {1, 0, 0}},
  }};
  return axes[face];
}

glm::dvec2 Cell::face_point(double along_i, double along_j) const {
  const double width = 2.0 / (1 << level);
  return {(i + along_i) * width - 1.0, (j + along_j) * width - 1.0};
}

std::uint64_t Cell::id() const {
  // The loop descends the Hilbert curve, whose first quadrant swaps the axes, and whose last swaps and inverts them.
  auto path = static_cast<std::uint64_t>(face);
  bool swapped = face % 2 == 1;
  int inverted = 0;
  for (int bit = level - 1; bit >= 0; --bit) {
    int a = ((i >> bit) & 1) ^ inverted;
    int b = ((j >> bit) & 1) ^ inverted;
    if (swapped) std::swap(a, b);
    const int step = 2 * a + (a ^ b);
    path = path * 4 + step;
    if (step == 0 || step == 3) swapped = !swapped;
    if (step == 3) inverted ^= 1;
  }
  return (path * 2 + 1) << (2 * (max_level - level));
}

Cell cube_neighbor(const Cell& cell, Edge edge) {
  const int di = static_cast<int>(edge == Edge::right) - static_cast<int>(edge == Edge::left);
  const int dj = static_cast<int>(edge == Edge::top) - static_cast<int>(edge == Edge::bottom);
  const std::int64_t side = std::int64_t{1} << cell.level;
  const Cell next{cell.face, cell.level, cell.i + di, cell.j + dj};
  if (next.i >= 0 && next.j >= 0 && next.i < side && next.j < side) return next;

  // The neighbor is on another face. Measured in half cells from the cube's center, its center is one unit outward to
  // the cube's edge, and one unit down the adjacent face.
  const FaceAxes& from = face_axes(cell.face);
  const glm::ivec3 outward = from.i * di + from.j * dj;
  const Wide center = Wide(from.normal) * (side - 1) + Wide(from.i) * (2 * std::int64_t{cell.i} + 1 - side) +
                      Wide(from.j) * (2 * std::int64_t{cell.j} + 1 - side) + Wide(outward);
  int face = 0;
  while (face_axes(face).normal != outward) ++face;
  const FaceAxes& to = face_axes(face);
  return {face, cell.level, static_cast<int>((component(center, to.i) + side) / 2),
          static_cast<int>((component(center, to.j) + side) / 2)};
}

}  // namespace stillpoint::engine
