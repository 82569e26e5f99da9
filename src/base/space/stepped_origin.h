#pragma once

#include <optional>

#include "base/space/position.h"

namespace stillpoint::engine {

/// An origin that follows a camera in whole steps (Basler, "Mitigating Floating Point Inaccuracy Rendering Large
/// Environments"). It is a function of the camera's path, so it never moves while the camera rests.
class SteppedOrigin {
 public:
  /// In meters.
  struct Options {
    double step = 1000.0;
    double hysteresis = 250.0;  ///< How much more than half a step the camera may stray along an axis.
    double range = 20000.0;     ///< How far the camera sees.
    double margin = 1000.0;     ///< Nothing is culled or clamped until it is this far past the range.
    double largest_object = 200.0;
  };

  /// Throws for a number past its limits, and for a margin that is no larger than the largest object.
  explicit SteppedOrigin(const Options& options);

  /// Says whether the origin moved.
  bool follow(const Position& camera);
  [[nodiscard]] const Position& position() const { return origin_; }

  /// In meters from the origin. What is out of range has none, or is brought to the nearest point that is not.
  [[nodiscard]] std::optional<glm::dvec3> culled(const Position& position) const;
  [[nodiscard]] glm::dvec3 clamped(const Position& position) const;

 private:
  /// Each coordinate is `limit_` + 1 at most, however far off the position is.
  [[nodiscard]] Position offset_of(const Position& position) const;

  // In a position's units.
  std::int64_t step_;
  std::int64_t leash_;
  std::int64_t limit_;
  Position origin_;
};

}  // namespace stillpoint::engine
