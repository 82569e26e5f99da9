#pragma once

#include "ground/lod/box.h"

namespace stillpoint::engine {

/// Distance to the horizon of a sphere, for an eye `altitude` above it. Zero at or below its surface.
double horizon_distance(double radius, double altitude);

/// What a body hides from an eye.
///
/// A peak stays in sight beyond the eye's horizon until its own horizon no longer meets the eye's. Both are horizons of
/// a floor: a sphere under all drawn ground, so that trenches and eyes below the datum need no case of their own.
class Horizon {
 public:
  /// No ground is below `lowest`.
  Horizon(const Shape& shape, double lowest, const Position& eye);

  /// Whether the body hides all ground in `box`, none of which is above `highest`. Never true of ground that shows.
  [[nodiscard]] bool hides(const Box& box, double highest) const { return hides(box.distance_to(eye_), highest); }
  /// The same of ground that is at least `distance` from the eye.
  [[nodiscard]] bool hides(double distance, double highest) const { return distance > farthest_seen(highest); }
  [[nodiscard]] double farthest_seen(double highest) const;
  /// How far the eye may go before ground that is so far beyond that could show.
  [[nodiscard]] double safe_travel(double beyond) const;

 private:
  Position eye_;
  double radius_;
  double floor_radius_;
  double eye_reach_;  ///< Infinite where nothing can be hidden.
};

}  // namespace stillpoint::engine
