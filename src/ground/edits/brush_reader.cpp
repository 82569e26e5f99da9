#include "ground/edits/brush_reader.h"

#include <algorithm>

#include "ground/landforms/quadratic_spline.h"

namespace stillpoint::engine::terrain {
namespace {

/// Lattices from this level on are those of brushes over about 10 m in radius. The surface does not see the slopes that
/// smaller ones make, so the walls of a hole keep the material that it was dug in.
constexpr int landform_level = -1;

/// Adds a coat for each stroke that has painted some of the nine nodes around a point.
template <class Nodes, class Fill>
void add_coats(const Nodes& nodes, int first, const glm::dvec2& within, const Fill& fill,
               std::vector<BrushReader::Coat>& coats) {
  const std::array across = quadratic_weights(within.x);
  const std::array down = quadratic_weights(within.y);
  const auto start = std::ssize(coats);
  for (int k = 0; k < 9; ++k) {
    const auto& node = nodes[first + k / 3 * BrushTile::side + k % 3];
    if (node.sequence == 0) continue;
    auto coat = std::ranges::find(coats.begin() + start, coats.end(), node.sequence, &BrushReader::Coat::sequence);
    if (coat == coats.end()) fill(*(coat = coats.insert(coat, {node.sequence})), node.value);
    coat->opacity += static_cast<float>(across[k % 3] * down[k / 3]);
  }
  // The weights are shares of the whole, and a coat shows only where the later ones leave room.
  std::ranges::sort(coats.begin() + start, coats.end(), std::greater(), &BrushReader::Coat::sequence);
  float room = 1.0F;
  for (BrushReader::Coat& coat : std::span(coats).subspan(start)) {
    const float share = coat.opacity;
    coat.opacity = share < room ? share / room : 1.0F;
    room -= share;
  }
}

}  // namespace

BrushReader::BrushReader(const Shape& shape, const BrushTiles& tiles, const Aabb<glm::dvec3>& sites)
    : shape_(shape), branches_(tiles.branches({sites.center()}, 0.501 * glm::length(sites.size()))) {}

template <class Visit>
void BrushReader::for_each_tile(const Site& site, const Visit& visit) {
  for (const BrushTiles::Branch& branch : branches_) {
    const glm::dvec3 point = on_face_plane(shape_, branch.face, site);
    if (point.z <= 0.0) continue;
    branch.find(point, found_);
    for (const BrushTile* tile : found_) {
      if (const auto place = tile->locate(point)) visit(*tile, place->first, place->second);
    }
  }
}

BrushReader::Offset BrushReader::offset(const Site& site, std::uint64_t first, std::uint64_t end) {
  Offset total;
  for_each_tile(site, [&](const BrushTile& tile, int node, const glm::dvec2& within) {
    // The nodes are summed before they are interpolated, so the bits do not depend on pads that are not here.
    std::array<std::uint32_t, 9> sums{};
    for (const auto& offsets : tile.offsets) {
      if (offsets->after < first || offsets->after >= end) continue;
      for (int k = 0; k < 9; ++k) sums[k] += offsets->nodes[node + k / 3 * BrushTile::side + k % 3];
    }
    const double meters = meters_per_offset * quadratic_spline(within, [&](int i, int j) {
                            return static_cast<std::int32_t>(sums[3 * j + i]);
                          });
    total.height += meters;
    if (tile.level >= landform_level) total.landform += meters;
  });
  return total;
}

void BrushReader::paint(const Site& site, std::vector<Coat>& coats) {
  for_each_tile(site, [&](const BrushTile& tile, int node, const glm::dvec2& within) {
    if (!tile.paint) return;
    add_coats(tile.paint->surfaces, node, within, [](Coat& coat, SurfaceType type) { coat.surface = type; }, coats);
    add_coats(
        tile.paint->colors, node, within, [](Coat& coat, const auto& bytes) { coat.color = glm::vec3(bytes) / 255.0F; },
        coats);
  });
}

}  // namespace stillpoint::engine::terrain
