#pragma once

#include <memory>

#include "elevation/geoid.h"

namespace stillpoint::engine::elevation {

/// All of a pyramid but its tiles. Through the digests of the roots, which have those of their children, it stands for
/// them too.
struct Summary {
  static constexpr int format = 1;
  /// Its nodes are then 2 mm apart on Earth.
  static constexpr int max_level = 25;

  int level = 0;         ///< Of the finest tiles.
  double unit = 1.0;     ///< Of heights, in meters.
  double radius = 0.0;   ///< Of the body that the rasters were of.
  double spacing = 0.0;  ///< Of the finest raster, in meters on that body.
  std::array<std::uint64_t, 6> roots{};
  /// Null if heights are above the datum.
  std::shared_ptr<const Geoid> geoid;

  [[nodiscard]] std::string encode() const;
  /// Throws an `Error` for bytes that are none.
  static Summary decode(std::string_view bytes);
};

}  // namespace stillpoint::engine::elevation
