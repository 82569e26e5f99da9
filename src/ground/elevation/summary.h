#pragma once

#include <memory>

#include "ground/elevation/geoid.h"
#include "ground/elevation/layout.h"
#include "ground/elevation/packing.h"

namespace stillpoint::engine::elevation {

/// All of a pyramid but its tiles. Through the digests of the roots, which have those of their children, it stands for
/// them too.
struct Summary {
  static constexpr int newest_format = 2;
  /// Its nodes are then 2 mm apart on Earth.
  static constexpr int max_level = 25;

  int level = 0;         ///< Of the finest tiles.
  double unit = 1.0;     ///< Of heights, in meters.
  double radius = 0.0;   ///< Of the body that the rasters were of. For a plane, half the side of the root cell.
  double spacing = 0.0;  ///< Of the finest raster, in meters on that body.
  std::array<std::uint64_t, 6> roots{};
  /// Null if heights are above the datum.
  std::shared_ptr<const Geoid> geoid;
  /// Whether heights between nodes come from the limited cubic. Files of format 1 use the plain one, which overshoots.
  bool limited = false;
  /// The center of the root cell in meters east and north, if the data is for a plane.
  std::optional<glm::dvec2> plane_center;

  /// The oldest format that can record all of this.
  [[nodiscard]] int format() const { return limited || plane_center ? 2 : 1; }
  /// A globe of any size takes the data by latitude and longitude.
  [[nodiscard]] Layout layout(const Shape& body) const {
    return plane_center ? Layout(*plane_center, radius) : Layout(body);
  }

  [[nodiscard]] std::string encode(const Compress& compress) const;
  /// Throws an `Error` for bytes that are none.
  static Summary decode(std::string_view bytes, const Decompress& decompress);
};

}  // namespace stillpoint::engine::elevation
