#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "ground/mesh/patch.h"

namespace stillpoint::engine {

/// Describes how a patch joins its neighbors without cracks in one frame.
///
/// Every vertex is on the exact ground, so the vertices that the parent also has never move. The others morph from the
/// midpoint of the parent's edge, at 0, to their true position, at 1.
struct Stitch {
  /// Has one bit for each `Edge`. A set bit means that the neighbor is one level coarser, so the edge omits every other
  /// vertex.
  int coarser_edges = 0;
  float morph = 1.0F;
  /// The morph of each `Edge`. Both patches that share an edge have the same value.
  std::array<float, 4> edge_morph{1.0F, 1.0F, 1.0F, 1.0F};

  [[nodiscard]] float morph_of(int i, int j) const;
  [[nodiscard]] int triangles() const;
};

/// Returns the edge that a vertex lies on, if any. A corner never morphs and is never omitted, so either of its edges
/// will do.
std::optional<int> edge_of(int i, int j);

/// Returns the indices of a mesh's triangles, counter-clockwise from above.
std::vector<std::uint16_t> stitched_indices(int coarser_edges);

/// Returns the two vertices between which vertex (i, j) lies in the parent's mesh. If the parent has the vertex, both
/// are the vertex itself.
std::array<int, 2> morph_sources(int i, int j);

/// Returns the offset from vertex (i, j) to its position in the parent's mesh. Both patches of an edge get the same
/// bits.
glm::dvec3 morph_offset(const PatchMesh& mesh, int i, int j);

/// Returns whether a point is within the patch's cell, and is below the drawn patch or less than 5 cm above it.
bool is_under_patch(const Shape& shape, const PatchMesh& mesh, const Stitch& stitch, const Location& point);

}  // namespace stillpoint::engine
