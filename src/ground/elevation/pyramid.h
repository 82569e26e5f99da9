#pragma once

#include "ground/elevation/summary.h"
#include "ground/elevation/tile.h"

namespace stillpoint::engine::elevation {

/// Real elevation data as a quadtree of tiles on each face. Derived classes supply the tiles, from a file or from a
/// server. The const methods are thread-safe, and their results never change.
class Pyramid {
 public:
  using TilePointer = std::shared_ptr<const Tile>;

  virtual ~Pyramid() = default;

  [[nodiscard]] const Summary& summary() const { return *summary_; }
  /// Returns a checksum that identifies all of the data.
  [[nodiscard]] std::uint64_t digest() const { return digest_; }
  [[nodiscard]] Extremes extremes() const;

  /// Returns the cell's tile, or its nearest ancestor's if that tile has not arrived. Returns null where there is no
  /// data.
  [[nodiscard]] TilePointer find(const Cell& cell) const;
  /// Returns whether every tile can be read at any time.
  [[nodiscard]] virtual bool is_complete() const { return false; }
  /// A reader calls this when an exact query lacked this cell's tile. `urgent` means that the query will be retried.
  virtual void report_missing(const Cell& /*cell*/, bool /*urgent*/) const {}
  /// Returns the cells whose tiles only one of the two pyramids has. Both must be of the same data.
  [[nodiscard]] virtual std::vector<Cell> differences(const Pyramid& /*other*/) const { return {}; }

  /// Returns a few hundred locations that are spread over the data, highest first. For a globe, the sites are on a
  /// sphere of radius 1.
  [[nodiscard]] std::vector<Location> sample_locations() const;

  /// Returns a copy that has only the root tiles, which every machine has.
  [[nodiscard]] std::shared_ptr<const Pyramid> roots_only() const;

 protected:
  /// `digest` is the digest of the bytes that the summary was decoded from.
  Pyramid(const Summary& summary, std::uint64_t digest, Decompress decompress)
      : summary_(std::make_shared<Summary>(summary)), digest_(digest), decompress_(std::move(decompress)) {}
  Pyramid(const Pyramid&) = default;

  /// Returns the tile if it is in memory, and null otherwise.
  [[nodiscard]] virtual TilePointer cached(const Cell& /*cell*/) const { return nullptr; }
  /// Loads a tile that must have this digest. Returns null if the tile is not available yet.
  [[nodiscard]] virtual TilePointer load(const Cell& /*cell*/, std::uint64_t /*digest*/) const { return nullptr; }

  /// Both throw an `Error` unless `bytes` have this digest and are this cell's tile.
  [[nodiscard]] Tile::Head checked_head(std::string_view bytes, const Cell& cell, std::uint64_t digest) const;
  [[nodiscard]] TilePointer checked_tile(std::string_view bytes, const Cell& cell, std::uint64_t digest) const;

  std::array<TilePointer, 6> roots_;  ///< A derived class must fill in the roots before any query.

 private:
  std::shared_ptr<const Summary> summary_;
  std::uint64_t digest_;
  Decompress decompress_;
};

}  // namespace stillpoint::engine::elevation
