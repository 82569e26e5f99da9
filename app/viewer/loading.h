#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "graphics/scene/draw_list.h"

namespace stillpoint::engine::viewer {

/// Decides when a frame is fit to show. At the start, after a jump, and whenever the patches have fallen so far behind
/// that the eye is under them, the last picture stays up until the ground in view is true, however long that takes.
class Loading {
 public:
  /// Times are in seconds, on any clock.
  void jump(double now) { wait_ = Wait{.since = now, .jumped = true}; }

  /// Takes each frame's list, and says whether to draw it.
  bool accepts(const DrawList& list, double now) {
    if (list.eye_buried && !wait_) wait_ = Wait{.since = now};
    if (!wait_) return true;
    // Each level of patches halves the coarseness, so its logarithm counts the levels that are still to come.
    const double levels_left = std::log2(list.terrain.coarseness);
    wait_->levels = std::max(wait_->levels, levels_left);
    wait_->progress = std::max(wait_->progress, 1.0 - levels_left / wait_->levels);
    const bool true_ground = list.terrain.bintree ? list.terrain.settled : levels_left < 1.0 && !list.eye_buried;
    const bool patient = wait_->jumped && !list.settled && now < wait_->since + patience;
    if (true_ground && !patient) wait_.reset();
    return !wait_;
  }

  [[nodiscard]] bool is_waiting() const { return wait_.has_value(); }
  /// Whether the picture on the screen is of a place that the eye has left.
  [[nodiscard]] bool is_elsewhere() const { return wait_ && wait_->jumped; }
  /// From 0 to 1, once a wait has lasted long enough to need explaining.
  [[nodiscard]] std::optional<double> progress(double now) const {
    return wait_ && now > wait_->since + 0.25 ? std::optional(wait_->progress) : std::nullopt;
  }

 private:
  /// For this long after a jump, the picture also waits for the last level of detail and for the scatter.
  static constexpr double patience = 1.5;

  struct Wait {
    double since = 0.0;
    bool jumped = false;
    double levels = 1.0;  ///< The most that were ever left.
    double progress = 0.0;
  };
  std::optional<Wait> wait_;
};

}  // namespace stillpoint::engine::viewer
