#pragma once

#include <array>
#include <vector>

#include "ground/materials/shading.h"

// A patch is one cell's piece of the ground. It has two parts: a mesh, which every cell of a quadtree needs, and a tile
// of texels, which only the cells in view need. Neither depends on any other patch.
namespace stillpoint::engine {

/// The number of quads along a side of a mesh.
inline constexpr int mesh_steps = 32;
inline constexpr int mesh_side = mesh_steps + 1;
/// The number of texel steps along a side of a tile. The outermost texels lie on the cell's edges.
inline constexpr int tile_steps = 96;
inline constexpr int tile_side = tile_steps + 1;

/// A patch's vertices, in rows along i. Each vertex lies on the exact ground, so patches of any level and face have the
/// same bits for the vertices that they share.
struct PatchMesh {
  Cell cell;
  std::vector<Position> vertices;
  std::vector<float> heights;
  Range sampled;               ///< The range of the vertices' heights.
  double margin = 0.0;         ///< A bound on how far the ground deviates from the heights of the cell's tile.
  double geoid = 0.0;          ///< The geoid's height at the cell's center.
  double steepest = HUGE_VAL;  ///< The approximate slope of the steepest triangle, as rise over run.

  [[nodiscard]] std::size_t bytes() const { return vertices.size() * (sizeof(Position) + sizeof(float)); }
};

/// A patch's shading texels, with the bounds and the errors that are measured from their heights.
struct PatchTile {
  Cell cell;
  Shading shading;
  /// Each texel's height above the sea. It is empty if the patch has no shore or shallow water.
  std::vector<float> shore_heights;
  std::array<Range, 4> bounds;  ///< Bounds on the height of all the ground in each child cell.
  /// The distance in meters from the mesh to the ground, perpendicular to the ground. It is measured at every texel,
  /// and includes the mean of the octaves that the tile omits. Nineteen quads in twenty are wholly within this error,
  /// and all are within twice as much. Refining for the single worst texel would spend most of the triangles on a few
  /// cliffs. An edit that could fall between the texels counts as an error of its width.
  double error = 0.0;
  double vertical_error = 0.0;  ///< The largest vertical error at any texel.

  [[nodiscard]] std::size_t bytes() const {
    return 3 * shading.color.size() * sizeof(Texel) + shore_heights.size() * sizeof(float);
  }
};

/// Returns whether the diagonal of the quad at (i, j) runs from (i, j) to (i + 1, j + 1). The diagonals alternate, so
/// that dropping every other vertex of an edge, or of the whole mesh, only merges triangles.
inline bool diagonal_rises(int i, int j) { return (i + j) % 2 == 0; }

/// Returns the finest level whose texels are at least a millimeter apart.
int finest_level(const Shape& shape);

/// These build the two parts of a patch. They are thread-safe.
PatchMesh build_patch_mesh(const Ground& ground, const Cell& cell);
PatchTile build_patch_tile(const Ground& ground, const PatchMesh& mesh);

}  // namespace stillpoint::engine
