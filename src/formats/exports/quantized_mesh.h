#pragma once

#include <string>

#include "base/space/region.h"
#include "ground/ground.h"

// Cesium's quantized-mesh 1.0.
namespace stillpoint::engine::tiles {

/// At level 0, a globe is two squares of 180 degrees. Rows count from the south.
struct TerrainTile {
  std::int64_t level = 0;
  std::int64_t column = 0;
  std::int64_t row = 0;

  /// At which samples are a few centimeters apart.
  static int finest_level(const Shape& shape);
  /// What clients take a level's error to be, in meters.
  static double assumed_error(const Shape& shape, std::int64_t level);
  /// The share of that which simplifying takes unless it is told otherwise. The rest is for the ground between samples.
  static constexpr double error_share = 0.25;

  [[nodiscard]] bool is_on(const Shape& shape) const;
  /// The mesh is within `error` of its regular samples, and gets more vertices wherever the ground between those would
  /// otherwise pass the assumed error. It has normals. With `sea`, its surface takes the place of its floor.
  [[nodiscard]] std::string encode(const Ground& ground, bool sea, double error) const;
};

/// The tiles of one level from `low` to `high`, both included, by column and row.
struct TileRange {
  int level = 0;
  glm::vec<2, std::int64_t> low{0};
  glm::vec<2, std::int64_t> high{0};

  [[nodiscard]] std::int64_t columns() const { return high.x - low.x + 1; }
  [[nodiscard]] std::int64_t size() const { return columns() * (high.y - low.y + 1); }
};

/// Those that meet a region, and both roots, by level. Throws an `Error` for a plane, which the format cannot hold.
std::vector<TileRange> tile_ranges(const Shape& shape, const Region& region, int max_level);

/// `version` goes into the tiles' URLs, if it is not empty.
std::string layer_json(const Shape& shape, const Region& region, int max_level, const std::string& version = {});

}  // namespace stillpoint::engine::tiles
