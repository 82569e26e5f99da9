#pragma once

#include "stillpoint/site.h"

// Keeps another simulator supplied with the terrain around a moving point. See docs/site-terrain.md.
namespace stillpoint {

struct TileOptions {
  double size = 16.0;  ///< The side of a tile, which must be a whole number of steps of the resolution.
  /// The tiles cover at least this far east, west, north and south of the point. The default is the size.
  std::optional<double> radius{};
  TerrainOptions terrain{};
};

/// One square of a site. Neighbors have the same heights along their shared edge, and a hull belongs to the tile that
/// holds the center of its rock or plant.
struct Tile {
  int slot = 0;    ///< An index below `TileStream::slots`. The tile replaces the previous one with this slot.
  int column = 0;  ///< The tile's southwest corner is at `column` times the size east, and `row` times the size north.
  int row = 0;
  Terrain terrain{};
};

/// Hands out tiles for a fixed number of slots, so that a host can allocate its height fields once. Use it from one
/// thread at a time.
class STILLPOINT_CLASS TileStream {
 public:
  STILLPOINT_API explicit TileStream(const Site& site, const TileOptions& options = {});
  STILLPOINT_API ~TileStream();
  TileStream(const TileStream&) = delete;
  TileStream& operator=(const TileStream&) = delete;

  [[nodiscard]] STILLPOINT_API int slots() const;
  /// Returns the number of heights along each side of a tile.
  [[nodiscard]] STILLPOINT_API int samples() const;

  /// Returns the tiles that the host lacks for this point, and those that an edit has changed. The first call fills
  /// every slot, and most later calls return nothing. If it throws, the stream is unchanged.
  STILLPOINT_API std::vector<Tile> update(const EastNorth& point);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stillpoint
