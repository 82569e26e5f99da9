#pragma once

#include <cstdint>
#include <vector>

#include "ground/lod/selection.h"

namespace stillpoint::engine {

/// A selection as one indexed mesh, in which patches share their common vertices.
struct WeldedMesh {
  std::vector<Position> positions;
  std::vector<glm::vec3> normals;
  std::vector<Texel> colors;           ///< sRGB.
  std::vector<std::uint32_t> indices;  ///< The triangles, counter-clockwise from above.
};

/// Applies the morphs, and merges two vertices only if their positions are exactly equal.
WeldedMesh weld(const Shape& shape, const Selection& selection);
/// Includes only the triangles that are not culled.
WeldedMesh weld(const Shape& shape, const BintreeMesh& mesh);

/// Returns where a cell lies on an ancestor's tile, in texels. The corner is in x and y, and the width is in z.
glm::dvec3 tile_window(const Cell& cell, const Cell& tile_cell);

}  // namespace stillpoint::engine
