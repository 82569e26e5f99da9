#include "ground/lod/weld.h"

#include <cmath>
#include <map>

namespace stillpoint::engine {
namespace {

constexpr std::uint32_t unused = UINT32_MAX;

}  // namespace

glm::dvec3 tile_window(const Cell& cell, const Cell& tile_cell) {
  const int finer = cell.level - tile_cell.level;
  const double width = std::ldexp(tile_steps, -finer);
  return {(cell.i - (tile_cell.i << finer)) * width, (cell.j - (tile_cell.j << finer)) * width, width};
}

WeldedMesh weld(const Shape& shape, const BintreeMesh& mesh) {
  WeldedMesh welded;
  welded.indices.reserve(3 * mesh.shown);
  std::vector<std::uint32_t> remap(mesh.vertices.size(), unused);
  for (const std::uint32_t index : std::span(mesh.indices).first(3 * mesh.shown)) {
    if (remap[index] == unused) {
      const BintreeMesh::Vertex& vertex = mesh.vertices[index];
      remap[index] = static_cast<std::uint32_t>(welded.positions.size());
      welded.positions.push_back(vertex.position);
      welded.normals.emplace_back(tilted(shape.up(shape.locate(vertex.position).site), vertex.tilt));
      welded.colors.push_back(vertex.color);
    }
    welded.indices.push_back(remap[index]);
  }
  return welded;
}

WeldedMesh weld(const Shape& shape, const Selection& selection) {
  if (selection.bintree) return weld(shape, *selection.bintree);
  WeldedMesh welded;
  welded.indices.reserve(3 * selection.triangles);
  std::map<Position, std::uint32_t> on_edges;
  for (const DrawnPatch& patch : selection.patches) {
    const PatchMesh& mesh = *patch.mesh;
    const glm::dvec3 window = tile_window(mesh.cell, patch.tile->cell);
    const auto add_vertex = [&](int i, int j) {
      const Position position =
          mesh.vertices[j * mesh_side + i] + morph_offset(mesh, i, j) * (1.0 - patch.stitch.morph_of(i, j));
      const auto next = static_cast<std::uint32_t>(welded.positions.size());
      if (i % mesh_steps == 0 || j % mesh_steps == 0) {
        const auto [found, added] = on_edges.emplace(position, next);
        if (!added) return found->second;
      }
      const glm::dvec2 across = glm::dvec2(i, j) / double{mesh_steps};
      const glm::ivec2 texel(glm::round(glm::dvec2(window) + across * window.z));
      const int index = texel.y * tile_side + texel.x;
      const glm::dvec3 up = shape.up(shape.site(mesh.cell.face, mesh.cell.face_point(across.x, across.y)));
      welded.positions.push_back(position);
      welded.normals.emplace_back(patch.tile->shading.normal(index, up));
      welded.colors.push_back(patch.tile->shading.color[index]);
      return next;
    };
    std::vector<std::uint32_t> remap(mesh.vertices.size(), unused);
    for (const int index : stitched_indices(patch.stitch.coarser_edges)) {
      if (remap[index] == unused) remap[index] = add_vertex(index % mesh_side, index / mesh_side);
      welded.indices.push_back(remap[index]);
    }
  }
  return welded;
}

}  // namespace stillpoint::engine
