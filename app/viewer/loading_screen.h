#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "graphics/scene/draw_list.h"

namespace stillpoint::engine::viewer {

/// Decides whether enough terrain has loaded to show a frame. A wait begins at the start, after a teleport, and
/// whenever the patches lag so far behind that the eye is under them. The last picture then stays up until the ground
/// in view is within one level of the detail it needs, however long that takes. Times are in seconds, on any clock.
class LoadingScreen {
 public:
  void on_teleport(double now) { wait_ = Wait{.since = now, .teleported = true}; }

  /// Call this with each frame's draw list. It returns whether to draw the frame.
  bool accepts(const DrawList& list, double now) {
    if (list.eye_buried && !wait_) wait_ = Wait{.since = now};
    if (!wait_) return true;
    // Each level of patches halves the coarseness, so its logarithm counts the levels that are still to come.
    const double levels_left = std::log2(list.terrain.coarseness);
    wait_->levels = std::max(wait_->levels, levels_left);
    wait_->progress = std::max(wait_->progress, 1.0 - levels_left / wait_->levels);
    const bool ground_ready = list.terrain.bintree ? list.terrain.settled : levels_left < 1.0 && !list.eye_buried;
    const bool in_grace_period = wait_->teleported && !list.settled && now < wait_->since + grace_seconds;
    if (ground_ready && !in_grace_period) wait_.reset();
    return !wait_;
  }

  [[nodiscard]] bool is_waiting() const { return wait_.has_value(); }
  /// Whether the picture on the screen is of a place that the eye has left.
  [[nodiscard]] bool shows_old_place() const { return wait_ && wait_->teleported; }
  /// Returns the progress from 0 to 1, once a wait has lasted long enough to need a progress bar.
  [[nodiscard]] std::optional<double> progress(double now) const {
    return wait_ && now > wait_->since + 0.25 ? std::optional(wait_->progress) : std::nullopt;
  }

 private:
  /// For this many seconds after a teleport, the picture also waits for the last level of detail and for the scatter.
  static constexpr double grace_seconds = 1.5;

  struct Wait {
    double since = 0.0;
    bool teleported = false;
    double levels = 1.0;  ///< The most levels of detail that were missing at any time in this wait.
    double progress = 0.0;
  };
  std::optional<Wait> wait_;
};

}  // namespace stillpoint::engine::viewer
