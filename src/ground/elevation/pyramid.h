#pragma once

#include "ground/elevation/summary.h"
#include "ground/elevation/tile.h"

namespace stillpoint::engine::elevation {

/// Real heights as a quadtree of tiles, wherever those come from. What it gives never changes, and any thread may ask.
class Pyramid {
 public:
  using TilePointer = std::shared_ptr<const Tile>;

  virtual ~Pyramid() = default;

  [[nodiscard]] const Summary& summary() const { return *start_.summary; }
  /// Of all the data.
  [[nodiscard]] std::uint64_t digest() const { return start_.digest; }
  [[nodiscard]] Extremes extremes() const;

  /// The cell's tile or, while that has yet to come, the nearest above it. Null where there is no data.
  [[nodiscard]] TilePointer find(const Cell& cell) const;
  /// Hears that an exact answer lacked this tile. With `urgent`, someone will ask again.
  virtual void miss(const Cell& /*cell*/, bool /*urgent*/) const {}
  /// The cells whose tiles only one of the two has, which are of the same data.
  [[nodiscard]] virtual std::vector<Cell> differences(const Pyramid& /*other*/) const { return {}; }

  /// Some hundreds of sites that are spread over the data, with their heights. The highest is first. Those of a globe
  /// are on a sphere of radius 1.
  [[nodiscard]] std::vector<Location> spread() const;

  /// The same with no tile but the roots, which every machine has.
  [[nodiscard]] std::shared_ptr<const Pyramid> roots_alone() const;

 protected:
  /// A summary, read. Throws an `Error` for bytes that are none.
  struct Start {
    Start(std::string_view bytes, Decompress decompressor);

    std::shared_ptr<const Summary> summary;
    std::uint64_t digest;
    Decompress decompress;
  };

  explicit Pyramid(Start start) : start_(std::move(start)) {}
  Pyramid(const Pyramid&) = default;

  /// Null unless it is in memory.
  [[nodiscard]] virtual TilePointer held(const Cell& /*cell*/) const { return nullptr; }
  /// Null if it has yet to come.
  [[nodiscard]] virtual TilePointer load(const Cell& /*cell*/, std::uint64_t /*digest*/) const { return nullptr; }

  /// Both throw an `Error` unless they are the bytes of that cell's tile, with that digest.
  [[nodiscard]] Tile::Head checked_head(std::string_view bytes, const Cell& cell, std::uint64_t digest) const;
  [[nodiscard]] TilePointer checked_tile(std::string_view bytes, const Cell& cell, std::uint64_t digest) const;

  std::array<TilePointer, 6> roots_;  ///< A derived class fills them before it is asked anything.

 private:
  Start start_;
};

}  // namespace stillpoint::engine::elevation
