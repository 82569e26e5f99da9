#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "base/space/position.h"

namespace stillpoint::engine {

/// Tells a teleport from flight, given the eye's position in each frame.
///
/// A step is a jump when it is long beside both the eye's distance from the ground, so that other patches are needed,
/// and the recent steps, so that fast flight does not count. Frame times play no part, since a host may give any.
class JumpDetector {
 public:
  /// Whether the eye has jumped to `position`. `clearance` is how far its last position was from the nearest patch. The
  /// first position is a jump.
  bool jumped_to(const Position& position, double clearance) {
    const std::optional<Position> last = std::exchange(last_, position);
    if (!last) return true;
    const double step = glm::length(position - *last);
    const double longest = least_jump + 0.5 * clearance + 4.0 * recent_step_;
    recent_step_ = std::max(0.8 * recent_step_, std::min(step, longest));
    return step > longest;
  }

  /// How far the eye has lately moved in a frame.
  [[nodiscard]] double recent_step() const { return recent_step_; }

 private:
  static constexpr double least_jump = 5.0;

  std::optional<Position> last_;
  double recent_step_ = 0.0;  ///< The longest of the last few, which fades by a fifth a frame.
};

}  // namespace stillpoint::engine
