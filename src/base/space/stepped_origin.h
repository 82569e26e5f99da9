#pragma once

#include <optional>

#include "base/space/position.h"

namespace stillpoint::engine {

/// An origin that follows a camera in whole steps (Basler, "Mitigating Floating Point Inaccuracy Rendering Large
/// Environments"). It is a function of the camera's path, so it never moves while the camera rests.
class SteppedOrigin {
 public:
  /// All of the options are in meters.
  struct Options {
    double step = 1000.0;
    /// How far beyond half a step the camera may move along an axis before the origin shifts.
    double hysteresis = 250.0;
    double range = 20000.0;  ///< How far the camera sees.
    double margin = 1000.0;  ///< Nothing is culled or clamped until it is this far past the range.
    double largest_object = 200.0;
  };

  /// Throws an `Error` for an option that is out of range, or for a margin that is no larger than the largest object.
  explicit SteppedOrigin(const Options& options);

  /// Shifts the origin if the camera is too far from it, and returns whether the origin moved.
  bool follow(const Position& camera);
  [[nodiscard]] const Position& position() const { return origin_; }

  /// Both return a position in meters from the origin. If it is out of range, `culled` returns nothing, and `clamped`
  /// returns the nearest point that is in range.
  [[nodiscard]] std::optional<glm::dvec3> culled(const Position& position) const;
  [[nodiscard]] glm::dvec3 clamped(const Position& position) const;

 private:
  /// Returns the offset from the origin, with each coordinate saturated at `limit_` + 1.
  [[nodiscard]] Position offset_of(const Position& position) const;

  // These three are in the units of a `Position`.
  std::int64_t step_;
  std::int64_t shift_distance_;  ///< The origin shifts when the camera is farther than this along an axis.
  std::int64_t limit_;
  Position origin_;
};

}  // namespace stillpoint::engine
