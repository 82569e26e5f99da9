#include "ground/lod/stitch.h"

#include <bit>

namespace stillpoint::engine {

std::optional<int> edge_of(int i, int j) {
  if (j == 0) return static_cast<int>(Edge::bottom);
  if (i == mesh_steps) return static_cast<int>(Edge::right);
  if (j == mesh_steps) return static_cast<int>(Edge::top);
  if (i == 0) return static_cast<int>(Edge::left);
  return std::nullopt;
}

float Stitch::morph_of(int i, int j) const {
  const std::optional<int> edge = edge_of(i, j);
  return edge ? edge_morph[*edge] : morph;
}

int Stitch::triangles() const {
  return 2 * mesh_steps * mesh_steps - std::popcount(static_cast<unsigned>(coarser_edges)) * mesh_steps / 2;
}

std::vector<std::uint16_t> stitched_indices(int coarser_edges) {
  // Each block of 2 by 2 quads is a fan of eight triangles. On a coarser edge, the fan skips the middle vertex.
  constexpr std::array<std::array<int, 2>, 8> ring{
      {{0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}}};
  std::vector<std::uint16_t> indices;
  const auto add = [&](int i, int j) { indices.push_back(static_cast<std::uint16_t>(j * mesh_side + i)); };
  for (int j = 1; j < mesh_steps; j += 2) {
    for (int i = 1; i < mesh_steps; i += 2) {
      std::array<int, 2> last = ring.back();
      for (const std::array<int, 2>& next : ring) {
        const std::optional<int> edge = edge_of(i + next[0], j + next[1]);
        if (next[0] * next[1] == 0 && edge && ((coarser_edges >> *edge) & 1) != 0) continue;
        add(i, j);
        add(i + last[0], j + last[1]);
        add(i + next[0], j + next[1]);
        last = next;
      }
    }
  }
  return indices;
}

std::array<int, 2> morph_sources(int i, int j) {
  const bool falls = i % 2 == 1 && j % 2 == 1 && !diagonal_rises(i / 2, j / 2);
  const int step = j % 2 * mesh_side + (falls ? -1 : i % 2);
  const int index = j * mesh_side + i;
  return {index - step, index + step};
}

glm::dvec3 morph_offset(const PatchMesh& mesh, int i, int j) {
  const auto [first, second] = morph_sources(i, j);
  const Position& own = mesh.vertices[j * mesh_side + i];
  return ((mesh.vertices[first] - own) + (mesh.vertices[second] - own)) * 0.5;
}

bool is_under_patch(const Shape& shape, const PatchMesh& mesh, const Stitch& stitch, const Location& point) {
  constexpr double margin = 0.05;
  if (point.height > mesh.sampled.high + margin || !shape.contains(point.site)) return false;
  const Cell spot = shape.cell(point.site, Cell::max_level);
  if (spot.ancestor(mesh.cell.level) != mesh.cell) return false;
  const auto drawn_height = [&](int i, int j) {
    const std::optional<int> edge = edge_of(i, j);
    const double morph = edge && ((stitch.coarser_edges >> *edge) & 1) != 0 ? 0.0 : stitch.morph_of(i, j);
    const auto [first, second] = morph_sources(i, j);
    return glm::mix<double>((mesh.heights[first] + mesh.heights[second]) / 2, mesh.heights[j * mesh_side + i], morph);
  };
  const glm::dvec2 across = (glm::dvec2(spot.i, spot.j) + 0.5) * std::ldexp(1.0, mesh.cell.level - Cell::max_level);
  const glm::dvec2 at = (across - glm::dvec2(mesh.cell.i, mesh.cell.j)) * double{mesh_steps};
  const glm::ivec2 quad(at);
  // The quad is mirrored where its diagonal falls, so that the diagonal always runs from (start, j) to (end, j + 1).
  const int start = diagonal_rises(quad.x, quad.y) ? quad.x : quad.x + 1;
  const int end = 2 * quad.x + 1 - start;
  const double u = std::abs(at.x - start);
  const double v = at.y - quad.y;
  const double corner = u >= v ? drawn_height(end, quad.y) : drawn_height(start, quad.y + 1);
  // A triangle is a chord of the curved body, so it is never higher than this.
  const double height = (1.0 - std::max(u, v)) * drawn_height(start, quad.y) + std::abs(u - v) * corner +
                        std::min(u, v) * drawn_height(end, quad.y + 1);
  return point.height < height + margin;
}

}  // namespace stillpoint::engine
