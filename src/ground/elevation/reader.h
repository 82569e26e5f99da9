#pragma once

#include <utility>

#include "ground/elevation/pyramid.h"

namespace stillpoint::engine::elevation {

/// The elevation data at a point. `height` and `roughness` are premultiplied by `weight`.
struct Sample {
  double weight = 0.0;  ///< The weight is 1 within the data, and falls to 0 beyond its border.
  double height = 0.0;  ///< Meters above the geoid, or above the datum if there is no geoid.
  double roughness = 0.0;
};

/// Bounds on the finest level of the data over an area. Slopes are per distance of the layout's radius, which on a
/// globe means per radian.
struct DataBounds {
  double least_weight = 0.0;
  double most_weight = 0.0;  ///< If this is zero, the area has no data and the other fields are meaningless.
  double weight_slope = 0.0;
  double low = 0.0;
  double high = 0.0;
  double slope = 0.0;
  double bend = 0.0;  ///< The largest second derivative. It is infinite where the surface may have a crease.
  double roughness = 0.0;
  double roughness_slope = 0.0;
};

/// Converts the extremes of a set of nodes to bounds on the surface that is interpolated between them.
DataBounds data_bounds(const Summary& summary, const Extremes& extremes);

/// Interpolates a pyramid, and keeps recently used tiles in a small direct-mapped cache. It is not thread-safe.
class Reader {
 public:
  /// What a query does about a missing tile. A coarser tile always stands in, but `exact` and `urgent` also report the
  /// missing tile to the pyramid, and `urgent` says that the query will be retried.
  enum class Accuracy : std::uint8_t { rough, exact, urgent };

  /// Must be called before any query. The cache survives if the pyramid is the same as before.
  void open(const std::shared_ptr<const Pyramid>& pyramid);

  /// Interpolates with the cubic at the finest level, and linearly at coarser levels.
  Sample at(const CubePoint& point, int level, Accuracy mode);
  /// Interpolates linearly at any level.
  Sample linear_at(const CubePoint& point, int level, Accuracy mode) { return interpolate(point, level, false, mode); }
  /// Returns bounds on the data within `angle` radians of a site. On a globe, only the site's direction matters. On a
  /// plane, the angle is the distance divided by the layout's radius.
  DataBounds around(const Site& site, double angle);

  /// Returns whether an exact query has used a coarser tile since the last call.
  bool take_missing_flag() { return std::exchange(tile_was_missing_, false); }

 private:
  struct Slot {
    Cell cell{-1};
    Pyramid::TilePointer tile;
  };

  const Tile* find(const Cell& cell);
  Sample interpolate(const CubePoint& point, int level, bool cubic, Accuracy mode);

  std::shared_ptr<const Pyramid> pyramid_;
  std::array<Slot, 64> slots_;
  bool tile_was_missing_ = false;
};

}  // namespace stillpoint::engine::elevation
