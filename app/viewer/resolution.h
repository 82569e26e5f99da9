#pragma once

#include <algorithm>
#include <cmath>

#include "base/space/vectors.h"

namespace stillpoint::engine::viewer {

/// Draws fewer pixels than a window has, for as long as frames are slow.
class Resolution {
 public:
  static constexpr double target_seconds = 0.1;
  static constexpr int least_rows = 180;

  /// After each frame that was drawn.
  void note(double seconds) {
    if (is_resting()) return;
    sum_ += seconds;
    ++frames_;
    if (frames_ < 3 || (frames_ < 12 && sum_ < 1.0)) return;
    // Each change has other patches made, so there is none for a near miss.
    const double ratio = target_seconds * frames_ / sum_;
    if (ratio < 0.8 || ratio > 1.3) scale_ = std::clamp(scale_ * std::clamp(std::sqrt(ratio), 0.6, 1.15), least_, 1.0);
    sum_ = frames_ = 0;
  }

  /// In each frame, after `note`. While no one touches anything, the picture may be slower, and is twice as sharp.
  void rest(bool idle, double seconds) { idle_seconds_ = idle ? idle_seconds_ + seconds : 0.0; }

  glm::ivec2 size_in(const glm::ivec2& window) {
    least_ = std::min(1.0 * least_rows / window.y, 1.0);
    return glm::max(
        glm::ivec2(glm::dvec2(window) * std::min(std::max(scale_, least_) * (is_resting() ? 2.0 : 1.0), 1.0) + 0.5), 1);
  }

 private:
  [[nodiscard]] bool is_resting() const { return idle_seconds_ > 3.0; }

  double idle_seconds_ = 0.0;
  double scale_ = 0.4;
  double least_ = 0.0;
  double sum_ = 0.0;
  int frames_ = 0;
};

}  // namespace stillpoint::engine::viewer
