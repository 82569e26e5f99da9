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
    : Pyramid(reading(name, "its summary", [&] { return Summary::decode(summary, decompress); }), digest_of(summary),
              decompress),
      name_(std::move(name)),
      read_tile_(std::move(read_tile)) {
  for (int face = 0; face < 6; ++face) {
    if (const std::uint64_t digest = Pyramid::summary().roots[face]) roots_[face] = load(Cell{face}, digest);
  }
}

void StoredPyramid::verify() const {
  for (int face = 5; face >= 0; --face) verify_subtree(Cell{face}, summary().roots[face]);
}

void StoredPyramid::verify_subtree(const Cell& cell, std::uint64_t digest) const {
  if (digest == 0) return;
  const Tile::Head head = reading(name_, name_of(cell), [&] { return checked_head(read_tile_(cell), cell, digest); });
  for (int quadrant = 3; quadrant >= 0; --quadrant) verify_subtree(cell.child(quadrant), head.children[quadrant]);
}

Pyramid::TilePointer StoredPyramid::cached(const Cell& cell) const {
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
