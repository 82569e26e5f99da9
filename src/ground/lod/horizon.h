#pragma once

#include "ground/lod/box.h"

namespace stillpoint::engine {

/// Returns the distance to the horizon of a sphere, for an eye `altitude` above it. It is zero at or below the surface.
double horizon_distance(double radius, double altitude);

/// Horizon culling: finds the ground that the curve of a body hides from an eye.
///
/// A peak stays in sight beyond the eye's horizon until its own horizon no longer meets the eye's. Both horizons are
/// those of a floor sphere that lies under all drawn ground, so trenches and eyes below the datum need no special case.
class Horizon {
 public:
  /// `lowest` is a lower bound on the ground's height.
  Horizon(const Shape& shape, double lowest, const Position& eye);

  /// Returns whether the body hides all ground in `box`, none of which is above `highest`. It is never true of visible
  /// ground.
  [[nodiscard]] bool hides(const Box& box, double highest) const { return hides(box.distance_to(eye_), highest); }
  /// The same test for ground that is at least `distance` from the eye.
  [[nodiscard]] bool hides(double distance, double highest) const { return distance > max_visible_distance(highest); }
  /// Returns the greatest distance at which ground of this height can be visible.
  [[nodiscard]] double max_visible_distance(double highest) const;
  /// Returns how far the eye can move before ground that is `beyond` meters past `max_visible_distance` could become
  /// visible.
  [[nodiscard]] double safe_travel(double beyond) const;

 private:
  Position eye_;
  double radius_;
  double floor_radius_;
  double eye_horizon_;  ///< The distance to the eye's horizon. It is infinite if the body can hide nothing.
};

}  // namespace stillpoint::engine
