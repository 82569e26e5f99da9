#pragma once

#include <memory>

#include "ground/elevation/geoid.h"
#include "ground/elevation/layout.h"
#include "ground/elevation/packing.h"

namespace stillpoint::engine::elevation {

/// Everything in a pyramid except its tiles. It has the digests of the root tiles, and each tile has those of its
/// children, so the summary identifies all of the data, as the root of a Merkle tree does.
struct Summary {
  static constexpr int newest_format = 2;
  /// At this level, nodes are 2 mm apart on Earth.
  static constexpr int max_level = 25;

  int level = 0;         ///< The level of the finest tiles.
  double unit = 1.0;     ///< The unit of heights, in meters.
  double radius = 0.0;   ///< The radius of the rasters' body. For a plane, it is half the side of the root cell.
  double spacing = 0.0;  ///< The pixel spacing of the finest raster, in meters on that body.
  std::array<std::uint64_t, 6> roots{};  ///< The digest of each face's root tile, or zero for no data.
  /// The geoid is null if heights are measured from the datum.
  std::shared_ptr<const Geoid> geoid;
  /// Whether heights between nodes come from the limited cubic. Format 1 uses the plain cubic, which overshoots.
  bool limited = false;
  /// The center of the root cell in meters east and north, if the data is for a plane.
  std::optional<glm::dvec2> plane_center;

  /// Returns the oldest format that can store this summary.
  [[nodiscard]] int format() const { return limited || plane_center ? 2 : 1; }
  /// Data for a globe fits a globe of any size, by latitude and longitude.
  [[nodiscard]] Layout layout(const Shape& body) const {
    return plane_center ? Layout(*plane_center, radius) : Layout(body);
  }

  [[nodiscard]] std::string encode(const Compress& compress) const;
  /// Throws an `Error` if the bytes are invalid.
  static Summary decode(std::string_view bytes, const Decompress& decompress);
};

}  // namespace stillpoint::engine::elevation
