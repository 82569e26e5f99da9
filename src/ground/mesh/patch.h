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
  /// The depth of the water at each texel, which is negative on dry ground. It is empty if the patch has no water.
  std::vector<float> water_depths;
  /// The current at each texel, as `decode_flow` reads it, with `Water::cover` in alpha. It is empty without a river.
  std::vector<Texel> water_flows;
  /// Whether the depths show more than the mesh's heights under sea level do.
  bool has_shore = false;
  std::array<Range, 4> bounds;  ///< Bounds on the height of all the ground in each child cell.
  /// The distance in meters from the mesh to the ground, perpendicular to the ground. It is measured at every texel,
  /// and includes the mean of the octaves that the tile omits. Nineteen quads in twenty are wholly within this error,
  /// and all are within twice as much. Refining for the single worst texel would spend most of the triangles on a few
  /// cliffs. An edit that could fall between the texels counts as an error of its width.
  double error = 0.0;
  double vertical_error = 0.0;  ///< The largest vertical error at any texel.

  [[nodiscard]] std::size_t bytes() const {
    std::size_t total =
        (3 * shading.color.size() + water_flows.size()) * sizeof(Texel) + water_depths.size() * sizeof(float);
    for (const std::vector<std::uint8_t>& share : shading.shares) total += share.size();
    return total;
  }
};

/// The greatest speed that a texel of `PatchTile::water_flows` holds, in m/s.
inline constexpr float max_texel_flow = 6.0F;

/// The texel of a place with no current.
inline constexpr Texel still_water(128, 128, 128, 0);

/// Returns the current, on the body's axes. Each channel holds a signed square root, so slow water is precise too.
inline glm::dvec3 decode_flow(const Texel& texel) {
  const glm::dvec3 root = (glm::dvec3(texel) - 128.0) / 127.0;
  return root * glm::abs(root) * double{max_texel_flow};
}

/// Returns whether the diagonal of the quad at (i, j) runs from (i, j) to (i + 1, j + 1). The diagonals alternate, so
/// that dropping every other vertex of an edge, or of the whole mesh, only merges triangles.
inline bool diagonal_rises(int i, int j) { return (i + j) % 2 == 0; }

/// Returns the finest level whose texels are at least a millimeter apart.
int finest_level(const Shape& shape);

/// These build the two parts of a patch. They are thread-safe.
PatchMesh build_patch_mesh(const Ground& ground, const Cell& cell);
PatchTile build_patch_tile(const Ground& ground, const PatchMesh& mesh);

}  // namespace stillpoint::engine
