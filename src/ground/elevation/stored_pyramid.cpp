#include "ground/elevation/stored_pyramid.h"

#include <fmt/format.h>

namespace stillpoint::engine::elevation {
namespace {

/// Returns what `call` returns, and reports an `Error` from it as damage to a part of the file.
template <class Call>
auto reading(std::string_view file, std::string_view part, const Call& call) {
  try {
    return call();
  } catch (const Error& error) {
    throw damage_error(file, part, error.what());
  }
}

std::string name_of(const Cell& cell) {
  return fmt::format("the tile {}/{}/{}/{}", cell.face, cell.level, cell.i, cell.j);
}

}  // namespace

Error damage_error(std::string_view file, std::string_view part, std::string_view cause) {
  return Error(fmt::format("'{}' is damaged in {}: {}. Copy it again, or import it again", file, part, cause));
}

StoredPyramid::StoredPyramid(std::string name, std::string_view summary, ReadTile read_tile,
                             const Decompress& decompress)
    : Pyramid(reading(name, "its summary", [&] { return Start(summary, decompress); })),
      name_(std::move(name)),
      read_tile_(std::move(read_tile)) {
  for (int face = 0; face < 6; ++face) {
    if (const std::uint64_t digest = Pyramid::summary().roots[face]) roots_[face] = load(Cell{face}, digest);
  }
}

void StoredPyramid::verify() const {
  std::vector<std::pair<Cell, std::uint64_t>> open;
  open.reserve(6);
  for (int face = 0; face < 6; ++face) open.emplace_back(Cell{face}, summary().roots[face]);
  while (!open.empty()) {
    const auto next = open.back();
    open.pop_back();
    if (next.second == 0) continue;
    const Cell& cell = next.first;
    const Tile::Head head =
        reading(name_, name_of(cell), [&] { return checked_head(read_tile_(cell), cell, next.second); });
    for (int quadrant = 0; quadrant < 4; ++quadrant) open.emplace_back(cell.child(quadrant), head.children[quadrant]);
  }
}

Pyramid::TilePointer StoredPyramid::held(const Cell& cell) const {
  const std::scoped_lock lock(mutex_);
  return tiles_.find(cell);
}

Pyramid::TilePointer StoredPyramid::load(const Cell& cell, std::uint64_t digest) const {
  TilePointer tile = reading(name_, name_of(cell), [&] { return checked_tile(read_tile_(cell), cell, digest); });
  const std::scoped_lock lock(mutex_);
  tiles_.add(cell, tile);
  return tile;
}

}  // namespace stillpoint::engine::elevation
