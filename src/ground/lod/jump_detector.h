#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "base/space/position.h"

namespace stillpoint::engine {

/// Distinguishes a teleport from flight, given the eye's position in each frame.
///
/// A step is a jump if it is long compared with both the eye's distance from the ground, so that other patches are
/// needed, and the recent steps, so that fast flight does not count. Frame times are ignored, because a host may pass
/// any value.
class JumpDetector {
 public:
  /// Returns whether the eye has jumped to `position`. `clearance` is the distance from its last position to the
  /// nearest patch. The first position counts as a jump.
  bool jumped_to(const Position& position, double clearance) {
    const std::optional<Position> last = std::exchange(last_, position);
    if (!last) return true;
    const double step = glm::length(position - *last);
    const double longest = min_jump + 0.5 * clearance + 4.0 * recent_step_;
    recent_step_ = std::max(0.8 * recent_step_, std::min(step, longest));
    return step > longest;
  }

  /// Returns how far the eye has recently moved per frame.
  [[nodiscard]] double recent_step() const { return recent_step_; }

 private:
  static constexpr double min_jump = 5.0;

  std::optional<Position> last_;
  double recent_step_ = 0.0;  ///< The longest recent step, which decays by a fifth in each frame.
};

}  // namespace stillpoint::engine
