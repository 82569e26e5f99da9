#include "ground/elevation/pyramid.h"

#include <utility>

#include "ground/elevation/packing.h"

namespace stillpoint::engine::elevation {

Extremes Pyramid::extremes() const {
  Extremes all;
  for (const TilePointer& root : roots_) all.include(root ? root->head.extremes : Extremes{.least_cover = 0});
  return all;
}

Pyramid::TilePointer Pyramid::find(const Cell& cell) const {
  TilePointer tile = roots_[cell.face];
  if (!tile || cell.level == 0) return tile;
  if (TilePointer own = cached(cell)) return own;
  for (int level = 1; level <= cell.level; ++level) {
    const Cell next = cell.ancestor(level);
    const std::uint64_t digest = tile->head.children[next.quadrant()];
    if (digest == 0) return nullptr;
    TilePointer child = cached(next);
    if (!child) child = load(next, digest);
    if (!child) break;
    tile = std::move(child);
  }
  return tile;
}

std::vector<Location> Pyramid::sample_locations() const {
  constexpr std::size_t wanted = 400;
  std::vector<Cell> cells{{0}, {1}, {2}, {3}, {4}, {5}};
  std::vector<Location> nodes;
  const Layout layout = summary().layout(Shape::sphere(1.0));
  // The search descends to the first level that has plenty of nodes within the data.
  while (!cells.empty() && nodes.size() < 16 * wanted && cells.size() <= wanted) {
    std::vector<Location> found;
    for (const Cell& cell : std::exchange(cells, {})) {
      const TilePointer tile = find(cell);
      if (!tile || tile->head.cell != cell) continue;
      for (int k = 0; k < Tile::steps * Tile::steps; ++k) {
        const glm::ivec2 node(k % Tile::steps, k / Tile::steps);
        if (tile->cover[Tile::index(node.x, node.y)] < Tile::full_cover) continue;
        const glm::dvec2 point = cell.face_point(1.0 * node.x / Tile::steps, 1.0 * node.y / Tile::steps);
        found.push_back({layout.site(cell.face, point), tile->heights[Tile::index(node.x, node.y)] * summary().unit});
      }
      for (int quadrant = 0; quadrant < 4; ++quadrant) {
        if (tile->head.children[quadrant] != 0) cells.push_back(cell.child(quadrant));
      }
    }
    if (!found.empty()) nodes = std::move(found);
  }
  // Sorting with the index keeps equal heights in order.
  std::vector<std::pair<double, std::size_t>> order(nodes.size());
  for (std::size_t k = 0; k < nodes.size(); ++k) order[k] = {-nodes[k].height, k};
  std::ranges::sort(order);
  std::vector<Location> chosen(std::min(nodes.size(), wanted));
  for (std::size_t k = 0; k < chosen.size(); ++k)
    chosen[k] = nodes[order[k * (nodes.size() - 1) / std::max<std::size_t>(chosen.size() - 1, 1)].second];
  return chosen;
}

std::shared_ptr<const Pyramid> Pyramid::roots_only() const { return std::shared_ptr<Pyramid>(new Pyramid(*this)); }

Tile::Head Pyramid::checked_head(std::string_view bytes, const Cell& cell, std::uint64_t digest) const {
  if (digest_of(bytes) != digest) throw Error(bytes.empty() ? "it is missing" : "it fails its checksum");
  const Tile::Head head = Tile::decode_head(bytes);
  if (head.cell != cell || (cell.level == summary().level && std::ranges::count(head.children, 0) < 4))
    throw Error("it is out of its place");
  return head;
}

Pyramid::TilePointer Pyramid::checked_tile(std::string_view bytes, const Cell& cell, std::uint64_t digest) const {
  std::ignore = checked_head(bytes, cell, digest);
  return std::make_shared<Tile>(Tile::decode(bytes, decompress_));
}

}  // namespace stillpoint::engine::elevation
