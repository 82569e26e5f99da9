#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "base/space/cell.h"
#include "ground/elevation/packing.h"

namespace stillpoint::engine::elevation {

/// Returns how many times as steep land is at close range as it appears in samples `meters` apart. Relief grows in
/// proportion to distance up to about 2 km, and with the square root of distance beyond that.
inline double steepening_at(double meters) { return std::sqrt(1.0 + meters / 2000.0); }

/// The extremes of the finest nodes in a tile and its descendants. Heights are in the file's units, and differences are
/// between adjacent nodes.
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

/// The grid of nodes of one cell, including those on its edges and one ring beyond. A coarser tile has every other node
/// of its children, unfiltered. It therefore gives the exact ground at the vertices of a coarse patch, which needs no
/// finer tile.
struct Tile {
  static constexpr int depth = 7;
  static constexpr int steps = 1 << depth;
  static constexpr int side = steps + 3;
  static constexpr int nodes = side * side;
  static constexpr int full_cover = 4096;
  static constexpr int full_roughness = 31;
  static constexpr std::int32_t max_units = 1 << 27;  ///< The largest magnitude of a height, in the file's units.
  /// No encoded tile is larger than this.
  static constexpr std::size_t max_bytes = std::size_t{1} << 18;

  /// The uncompressed header that precedes the nodes.
  struct Head {
    Cell cell;
    Extremes extremes;
    std::array<std::uint64_t, 4> children{};  ///< The digests of the children, or zero for no data.
  };

  Head head;
  std::vector<std::int32_t> heights = std::vector<std::int32_t>(nodes);
  /// The cover is `full_cover` within the data, and falls linearly to zero beyond its border.
  std::vector<std::uint16_t> cover = std::vector<std::uint16_t>(nodes);
  /// The square root of how much procedural detail the land at each node receives.
  std::vector<std::uint8_t> roughness = std::vector<std::uint8_t>(nodes);

  /// Both coordinates run from -1 to `steps` + 1.
  static constexpr int index(int i, int j) { return (j + 1) * side + i + 1; }

  /// Computes the extremes of a tile of the finest level. A `most_cover` of zero then means that the tile has no data.
  void measure();
  /// Fills a quadrant with every other node of its child, and includes the child's extremes. `child` is null if the
  /// quadrant has no data.
  void adopt(int quadrant, const Tile* child, std::uint64_t digest);

  [[nodiscard]] std::string encode(const Compress& compress) const;
  /// Both throw an `Error` if the bytes are invalid.
  static Tile decode(std::string_view bytes, const Decompress& decompress);
  static Head decode_head(std::string_view bytes);
};

}  // namespace stillpoint::engine::elevation
