#include "elevation/pyramid.h"

#include <tuple>

#include "elevation/packing.h"

namespace stillpoint::engine::elevation {

Pyramid::Start::Start(std::string_view bytes)
    : summary(std::make_shared<Summary>(Summary::decode(bytes))), digest(digest_of(bytes)) {}

Extremes Pyramid::extremes() const {
  Extremes all;
  for (const TilePointer& root : roots_) all.include(root ? root->head.extremes : Extremes{.least_cover = 0});
  return all;
}

Pyramid::TilePointer Pyramid::find(const Cell& cell) const {
  TilePointer tile = roots_[cell.face];
  if (!tile || cell.level == 0) return tile;
  if (TilePointer own = held(cell)) return own;
  for (int level = 1; level <= cell.level; ++level) {
    const Cell next = cell.ancestor(level);
    const std::uint64_t digest = tile->head.children[next.quadrant()];
    if (digest == 0) return nullptr;
    TilePointer child = held(next);
    if (!child) child = load(next, digest);
    if (!child) break;
    tile = std::move(child);
  }
  return tile;
}

std::shared_ptr<const Pyramid> Pyramid::roots_alone() const { return std::shared_ptr<Pyramid>(new Pyramid(*this)); }

Tile::Head Pyramid::checked_head(std::string_view bytes, const Cell& cell, std::uint64_t digest) const {
  if (digest_of(bytes) != digest) throw Error(bytes.empty() ? "it is missing" : "it fails its checksum");
  const Tile::Head head = Tile::decode_head(bytes);
  if (head.cell != cell || (cell.level == summary().level && std::ranges::count(head.children, 0) < 4))
    throw Error("it is out of its place");
  return head;
}

Pyramid::TilePointer Pyramid::checked_tile(std::string_view bytes, const Cell& cell, std::uint64_t digest) const {
  std::ignore = checked_head(bytes, cell, digest);
  return std::make_shared<Tile>(Tile::decode(bytes));
}

}  // namespace stillpoint::engine::elevation
