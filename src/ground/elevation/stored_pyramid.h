#pragma once

#include <mutex>

#include "base/lru_cache.h"
#include "ground/elevation/pyramid.h"

namespace stillpoint::engine::elevation {

/// The error for a part of a `.elev` file that cannot be read.
Error damage_error(std::string_view file, std::string_view part, std::string_view cause);

/// A pyramid whose tiles can all be read at any time, as those of a file can. It reads each tile when that is first
/// needed, checks it, and caches about 100 MB of them. Damage throws an `Error` that names the file and the tile.
class StoredPyramid : public Pyramid {
 public:
  /// Returns a tile as it is stored, or nothing if there is no such tile. Several threads may call it at once.
  using ReadTile = std::function<std::string(const Cell&)>;

  /// `name` is for messages, and `summary` is the summary as it is stored.
  StoredPyramid(std::string name, std::string_view summary, ReadTile read_tile, const Decompress& decompress);

  /// Reads every tile and verifies its checksum.
  void verify() const;

 private:
  [[nodiscard]] TilePointer held(const Cell& cell) const final;
  [[nodiscard]] TilePointer load(const Cell& cell, std::uint64_t digest) const final;

  std::string name_;
  ReadTile read_tile_;
  mutable std::mutex mutex_;
  mutable LruCache<Cell, TilePointer> tiles_{800};
};

}  // namespace stillpoint::engine::elevation
