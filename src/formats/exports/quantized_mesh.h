#pragma once

#include <string>

#include "base/space/region.h"
#include "ground/ground.h"

// Encodes terrain in Cesium's quantized-mesh 1.0 format, for both the export and the server.
namespace stillpoint::engine::tiles {

/// The address of a tile. At level 0, a globe is two squares of 180 degrees. Rows are counted from the south.
struct TerrainTile {
  std::int64_t level = 0;
  std::int64_t column = 0;
  std::int64_t row = 0;

  /// Returns the level at which samples are a few centimeters apart.
  static int finest_level(const Shape& shape);
  /// Returns the geometric error in meters that clients assume for a level.
  static double assumed_error(const Shape& shape, std::int64_t level);
  /// The fraction of the assumed error that simplification uses by default. The rest is left for the ground between
  /// samples.
  static constexpr double error_share = 0.25;

  [[nodiscard]] bool is_on(const Shape& shape) const;
  /// Returns the tile's bytes, with vertex normals. The mesh is within `error` of its regular samples, and gets more
  /// vertices wherever the ground between them would otherwise exceed the assumed error. With `sea`, the surface of
  /// water replaces its bed.
  [[nodiscard]] std::string encode(const Ground& ground, bool sea, double error) const;
};

/// The tiles of one level from `low` to `high`, both included, by column and row.
struct TileRange {
  int level = 0;
  glm::vec<2, std::int64_t> low{0};
  glm::vec<2, std::int64_t> high{0};

  [[nodiscard]] std::int64_t columns() const { return high.x - low.x + 1; }
  [[nodiscard]] std::int64_t rows() const { return high.y - low.y + 1; }
  [[nodiscard]] std::int64_t size() const { return columns() * rows(); }
};

/// Returns the tiles that intersect a region, in order of level. Both root tiles are always included. Throws an `Error`
/// for a plane, which the format cannot represent.
std::vector<TileRange> tile_ranges(const Shape& shape, const Region& region, int max_level);

/// Returns the text of `layer.json`. A nonempty `version` is added to the tiles' URLs.
std::string layer_json(const Shape& shape, const Region& region, int max_level, const std::string& version = {});

}  // namespace stillpoint::engine::tiles
