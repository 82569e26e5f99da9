#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "ground/mesh/patch.h"

namespace stillpoint::engine {

/// How a patch meets its neighbors in one frame.
///
/// Every vertex is on the true ground, so those that the parent has too never move. Only the others morph, from the
/// middle of the parent's edge (0) to their place (1).
struct Stitch {
  /// Bit `Edge`: the neighbor there is a level coarser, and the edge leaves out every other vertex.
  int coarser_edges = 0;
  float morph = 1.0F;
  /// By `Edge`. Both patches of an edge have the same.
  std::array<float, 4> edge_morph{1.0F, 1.0F, 1.0F, 1.0F};

  [[nodiscard]] float morph_of(int i, int j) const;
  [[nodiscard]] int triangles() const;
};

/// The edge that a vertex lies on. A corner never morphs and is never left out, so either of its two will do.
std::optional<int> edge_of(int i, int j);

/// A mesh's triangles, counter-clockwise from above.
std::vector<std::uint16_t> stitched_indices(int coarser_edges);

/// The two vertices between which vertex (i, j) lies in the parent's mesh: itself twice, if the parent has it.
std::array<int, 2> morph_sources(int i, int j);

/// From vertex (i, j) to where the parent's mesh has it. Both patches of an edge get the same bits.
glm::dvec3 morph_offset(const PatchMesh& mesh, int i, int j);

/// Whether a point is over the patch's cell, and is under the patch as it is drawn or within a few centimeters of that.
bool buries(const Shape& shape, const PatchMesh& mesh, const Stitch& stitch, const Location& point);

}  // namespace stillpoint::engine
