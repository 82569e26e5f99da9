#pragma once

#include <utility>

#include "ground/elevation/pyramid.h"

namespace stillpoint::engine::elevation {

/// The data at a point. Its height and its roughness are times its weight.
struct Sample {
  double weight = 0.0;  ///< 1 within the data, and 0 beyond its border.
  double height = 0.0;  ///< In meters above the geoid or, with none, the datum.
  double roughness = 0.0;
};

/// What holds of the data all over an area, at the finest level. Slopes are for a distance of the layout's radius,
/// which on a globe is a radian.
struct Outline {
  double least_weight = 0.0;
  double most_weight = 0.0;  ///< If this is zero, the rest says nothing.
  double weight_slope = 0.0;
  double low = 0.0;
  double high = 0.0;
  double slope = 0.0;
  double bend = 0.0;  ///< The second derivative. Infinite where it may have a crease.
  double roughness = 0.0;
  double roughness_slope = 0.0;
};

Outline outline_of(const Summary& summary, const Extremes& extremes);

/// Interpolates a pyramid, and keeps the tiles that it used last. It serves one thread.
class Reader {
 public:
  /// What an answer means to whoever asks.
  enum class Need : std::uint8_t { rough, exact, urgent };

  void open(const std::shared_ptr<const Pyramid>& pyramid);

  /// Cubic at the finest level, and linear at a coarser one.
  Sample at(const CubePoint& point, int level, Need need);
  /// Linear at any level.
  Sample linear_at(const CubePoint& point, int level, Need need);
  /// Of all that is within `angle` radians of a globe's site, or of any multiple of one. On a plane, the
  /// angle is the distance divided by the layout's radius.
  Outline around(const Site& site, double angle);

  /// Whether an answer since the last call should have been exact, and was of a coarser tile.
  bool take_lack() { return std::exchange(lacked_, false); }

 private:
  struct Slot {
    Cell cell{-1};
    Pyramid::TilePointer tile;
  };

  const Tile* find(const Cell& cell);
  Sample interpolate(const CubePoint& point, int level, bool cubic, Need need);

  std::shared_ptr<const Pyramid> pyramid_;
  std::array<Slot, 64> slots_;
  bool lacked_ = false;
};

}  // namespace stillpoint::engine::elevation
