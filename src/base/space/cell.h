#pragma once

#include <array>
#include <cmath>
#include <compare>
#include <cstddef>
#include <cstdint>

#include "base/space/vectors.h"

namespace stillpoint::engine {

/// The sides of a cell, counter-clockwise from above: low j, high i, high j and low i.
enum class Edge : std::uint8_t { bottom, right, top, left };
inline constexpr std::array<Edge, 4> all_edges{Edge::bottom, Edge::right, Edge::top, Edge::left};

/// A node of the quadtree on a cube face. A face has 2^level cells along each side. The faces are numbered as in
/// Google's S2: +x, +y, +z, -x, -y, -z.
struct Cell {
  static constexpr int max_level = 30;

  int face = 0;
  int level = 0;
  int i = 0;
  int j = 0;

  [[nodiscard]] Cell parent() const { return {face, level - 1, i / 2, j / 2}; }
  /// Returns the cell of level `above` that contains this cell. That level must be no finer than this cell's.
  [[nodiscard]] Cell ancestor(int above) const { return {face, above, i >> (level - above), j >> (level - above)}; }
  /// Bit 0 of `quadrant` picks the half along i, and bit 1 the half along j.
  [[nodiscard]] Cell child(int quadrant) const { return {face, level + 1, 2 * i + quadrant % 2, 2 * j + quadrant / 2}; }
  [[nodiscard]] int quadrant() const { return i % 2 + 2 * (j % 2); }

  [[nodiscard]] bool is_valid() const {
    return face >= 0 && face < 6 && level >= 0 && level <= max_level && i >> level == 0 && j >> level == 0;
  }

  /// Returns the face coordinates, from -1 to 1, of the point that lies the given fractions across this cell.
  [[nodiscard]] glm::dvec2 face_point(double along_i, double along_j) const;

  /// Returns the S2 cell id.
  [[nodiscard]] std::uint64_t id() const;

  friend auto operator<=>(const Cell&, const Cell&) = default;
};

/// Walks the quadtree under `cell` depth first, parents before children. `visit(cell)` returns whether to go on to that
/// cell's children.
template <class Visit>
void walk_cells(const Cell& cell, const Visit& visit) {
  if (!visit(cell)) return;
  for (int quadrant = 0; quadrant < 4; ++quadrant) walk_cells(cell.child(quadrant), visit);
}

struct CellHash {
  std::size_t operator()(const Cell& cell) const {
    const std::uint64_t place = (static_cast<std::uint64_t>(cell.i) << 32) | static_cast<std::uint64_t>(cell.j);
    const std::uint64_t mixed =
        (place ^ (static_cast<std::uint64_t>(cell.level * 6 + cell.face) << 24)) * 0x9e3779b97f4a7c15;
    return mixed ^ (mixed >> 32);
  }
};

/// A face's outward normal and its axes along i and j, which are right-handed in the order i, j, normal.
struct FaceAxes {
  glm::ivec3 normal;
  glm::ivec3 i;
  glm::ivec3 j;

  /// Returns a vector's components along i, j and the normal.
  [[nodiscard]] glm::dvec3 components(const glm::dvec3& vector) const { return vector * glm::dmat3(i, j, normal); }
};
const FaceAxes& face_axes(int face);

/// Returns the face that a direction points at. On an edge, x comes before y, and y before z.
inline int face_toward(const glm::dvec3& direction) {
  const glm::dvec3 size = glm::abs(direction);
  const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
  return direction[axis] < 0.0 ? axis + 3 : axis;
}

/// Returns the cell of the same level across an edge, which may be on another face.
Cell cube_neighbor(const Cell& cell, Edge edge);

/// S2's quadratic mapping from a face coordinate to the cube's surface. It is an exactly odd function, so two faces
/// compute the same bits on their shared edge.
inline double cube_from_face(double coordinate) {
  return coordinate * (2.0 + (coordinate < 0.0 ? -coordinate : coordinate)) / 3.0;
}
inline double face_from_cube(double coordinate) {
  const double size = std::sqrt(1.0 + 3.0 * std::abs(coordinate)) - 1.0;
  return coordinate < 0.0 ? -size : size;
}
inline glm::dvec2 face_from_cube(const glm::dvec2& point) { return {face_from_cube(point.x), face_from_cube(point.y)}; }

}  // namespace stillpoint::engine
