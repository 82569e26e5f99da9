#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "base/space/cell.h"
#include "ground/elevation/packing.h"

namespace stillpoint::engine::elevation {

/// Relief grows in step with distance up to about 2 km, and with its square root beyond. So land whose slope was
/// measured over this many meters is so many times as steep from close by.
inline double steepening_at(double meters) { return std::sqrt(1.0 + meters / 2000.0); }

/// What holds of the finest nodes in and under a tile. Heights are in the file's units, and changes are for one step.
struct Extremes {
  std::int32_t low = INT32_MAX;
  std::int32_t high = INT32_MIN;
  std::int32_t rise = 0;  ///< The largest first difference.
  std::int32_t bend = 0;  ///< The largest second difference.
  std::int32_t least_cover = INT32_MAX;
  std::int32_t most_cover = 0;
  std::int32_t cover_rise = 0;
  std::int32_t roughness = 0;

  void include(const Extremes& other);
};

/// One cell's nodes, with those on its edges and a ring beyond. A coarser tile has every other node of its children,
/// unfiltered: so it gives the exact ground at the vertices of a coarse patch, and they need no finer tile.
struct Tile {
  static constexpr int depth = 7;
  static constexpr int steps = 1 << depth;
  static constexpr int side = steps + 3;
  static constexpr int nodes = side * side;
  static constexpr int full_cover = 4096;
  static constexpr int full_roughness = 31;
  static constexpr std::int32_t max_units = 1 << 27;
  /// No tile's bytes are more.
  static constexpr std::size_t max_bytes = std::size_t{1} << 18;

  /// What comes before the nodes, and is not compressed.
  struct Head {
    Cell cell;
    Extremes extremes;
    std::array<std::uint64_t, 4> children{};  ///< The digests of their bytes. Zero for one that has no data.
  };

  Head head;
  std::vector<std::int32_t> heights = std::vector<std::int32_t>(nodes);
  /// Full within the data, and falling evenly to zero beyond its border.
  std::vector<std::uint16_t> cover = std::vector<std::uint16_t>(nodes);
  /// The square root of how much detail the land there takes.
  std::vector<std::uint8_t> roughness = std::vector<std::uint8_t>(nodes);

  /// From -1 to `steps` + 1.
  static constexpr int index(int i, int j) { return (j + 1) * side + i + 1; }

  /// Sets the extremes of a finest tile. With a `most_cover` of zero, it has no data.
  void measure();
  /// Takes a child's nodes and extremes. The child is absent if it is null.
  void adopt(int quadrant, const Tile* child, std::uint64_t digest);

  [[nodiscard]] std::string encode(const Compress& compress) const;
  /// Both throw an `Error` for bytes that are no tile.
  static Tile decode(std::string_view bytes, const Decompress& decompress);
  static Head decode_head(std::string_view bytes);
};

}  // namespace stillpoint::engine::elevation
