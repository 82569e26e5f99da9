#pragma once

#include <cstdint>
#include <vector>

#include "ground/lod/selection.h"

namespace stillpoint::engine {

/// A selection as one mesh, in which patches share their common vertices.
struct WeldedMesh {
  std::vector<Position> positions;
  std::vector<glm::vec3> normals;
  std::vector<Texel> colors;           ///< sRGB.
  std::vector<std::uint32_t> indices;  ///< Triangles, counter-clockwise from above.
};

/// Vertices are where their morphs have them, and are one only if their positions are equal to the bit.
WeldedMesh weld(const Shape& shape, const Selection& selection);
/// Of the triangles that are shown.
WeldedMesh weld(const Shape& shape, const BintreeMesh& mesh);

/// Where a patch's cell lies on an ancestor's tile, in texels: its corner, then its width.
glm::dvec3 tile_window(const Cell& cell, const Cell& tile_cell);

}  // namespace stillpoint::engine
