#pragma once

#include <mutex>

#include "base/lru_cache.h"
#include "ground/elevation/pyramid.h"

namespace stillpoint::engine::elevation {

/// Makes the error for a part of a `.elev` file that cannot be read.
Error damage_error(std::string_view file, std::string_view part, std::string_view cause);

/// A pyramid whose tiles can all be read at any time, such as from a file. It reads and checks each tile on first use,
/// and caches about 100 MB of tiles. Damage throws an `Error` that names the file and the tile.
class StoredPyramid : public Pyramid {
 public:
  /// Returns a tile's stored bytes, or an empty string if there is no such tile. Several threads may call it at once.
  using ReadTile = std::function<std::string(const Cell&)>;

  /// `name` identifies the file in messages, and `summary` is the summary's stored bytes.
  StoredPyramid(std::string name, std::string_view summary, ReadTile read_tile, const Decompress& decompress);

  /// Reads every tile and verifies its checksum.
  void verify() const;
  [[nodiscard]] bool is_complete() const final { return true; }

 private:
  void verify_subtree(const Cell& cell, std::uint64_t digest) const;
  [[nodiscard]] TilePointer cached(const Cell& cell) const final;
  [[nodiscard]] TilePointer load(const Cell& cell, std::uint64_t digest) const final;

  std::string name_;
  ReadTile read_tile_;
  mutable std::mutex mutex_;
  mutable LruCache<Cell, TilePointer> tiles_{800};
};

}  // namespace stillpoint::engine::elevation
