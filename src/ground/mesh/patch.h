#pragma once

#include <array>
#include <vector>

#include "ground/materials/shading.h"

// A patch is one cell's piece of the ground, in two parts: a mesh, which every cell of a quadtree needs, and a tile,
// which only those in view do. Both depend on the cell alone.
namespace stillpoint::engine {

/// Quads along a side of a mesh.
inline constexpr int mesh_steps = 32;
inline constexpr int mesh_side = mesh_steps + 1;
/// Texels between the corners of a tile. The outermost lie on the cell's edges.
inline constexpr int tile_steps = 96;
inline constexpr int tile_side = tile_steps + 1;

/// Vertices in rows along i. Each lies on the exact ground, so patches of any levels and faces agree on the vertices
/// that they share, to the bit.
struct PatchMesh {
  Cell cell;
  std::vector<Position> vertices;
  std::vector<float> heights;
  Range sampled;               ///< Of the vertices.
  double margin = 0.0;         ///< The most that the ground strays from the heights of the cell's tile.
  double geoid = 0.0;          ///< At its middle.
  double steepest = HUGE_VAL;  ///< About the most of any triangle, as rise over run.

  [[nodiscard]] std::size_t bytes() const { return vertices.size() * (sizeof(Position) + sizeof(float)); }
};

struct PatchTile {
  Cell cell;
  Shading shading;
  /// Above the sea, at each texel. Empty where no shore or shallows are near.
  std::vector<float> shore_heights;
  std::array<Range, 4> bounds;  ///< Of all the ground of each child.
  /// How far the mesh is from the ground, in meters at right angles to it, measured at every texel and with the mean
  /// of the octaves left out added. Nineteen quads in twenty are wholly within it, and all are within twice as much.
  /// Refining for the one worst texel would spend most of the triangles on a few cliffs. An edit that could hide
  /// between the texels counts by its width.
  double error = 0.0;
  double vertical_error = 0.0;  ///< The most at any texel, measured straight up.

  [[nodiscard]] std::size_t bytes() const {
    return 3 * shading.color.size() * sizeof(Texel) + shore_heights.size() * sizeof(float);
  }
};

/// Whether the quad at (i, j) is cut from (i, j) to (i + 1, j + 1). The cuts alternate, so that dropping every other
/// vertex of an edge, or of the whole mesh, only merges triangles.
inline bool cut_rises(int i, int j) { return (i + j) % 2 == 0; }

/// The finest level: its texels are at least a millimeter apart.
int finest_level(const Shape& shape);

/// Makes patches on one thread. It must not outlive the ground.
class PatchBuilder {
 public:
  explicit PatchBuilder(const Ground& ground) : sampler_(ground) {}

  PatchMesh mesh(const Cell& cell);
  PatchTile tile(const PatchMesh& mesh);

 private:
  Sampler sampler_;
};

}  // namespace stillpoint::engine
