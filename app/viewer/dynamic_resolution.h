#pragma once

#include <algorithm>
#include <cmath>

#include "graphics/scene/draw_list.h"

namespace stillpoint::engine::viewer {

/// Scales the rendering resolution below the window's, to keep the frame time close to `target_seconds`. If the
/// lowest resolution is still too slow, it leaves out the ground cover, and then the shadows.
class DynamicResolution {
 public:
  static constexpr double target_seconds = 0.1;
  static constexpr int min_rows = 180;

  /// Call this after each frame that was drawn. It adjusts the scale by the mean time of 3 to 12 frames.
  void record_frame(double seconds) {
    if (is_idle()) return;
    sum_ += seconds;
    ++frames_;
    if (frames_ < 3 || (frames_ < 12 && sum_ < 1.0)) return;
    // Each change of resolution needs new patches, so a small error is left alone. The time is taken to grow with the
    // pixel count, which is the square of the scale.
    const double ratio = target_seconds * frames_ / sum_;
    // An effect returns only when there is time for three times the fewest pixels, so that it does not come and go.
    if (ratio < 0.8 && scale_ <= min_scale_) {
      omitted_effects_ = std::min(omitted_effects_ + 1, 2);
    } else if (omitted_effects_ > 0 && scale_ * scale_ * ratio > 3.0 * min_scale_ * min_scale_) {
      --omitted_effects_;
    } else if (ratio < 0.8 || ratio > 1.3) {
      scale_ = std::clamp(scale_ * std::clamp(std::sqrt(ratio), 0.6, 1.15), min_scale_, 1.0);
    }
    sum_ = frames_ = 0;
  }

  /// Call this in every frame, after `record_frame`. While the user is idle, frames may be slower, so the scale is
  /// doubled.
  void track_idle(bool idle, double seconds) { idle_seconds_ = idle ? idle_seconds_ + seconds : 0.0; }

  /// Returns the size to render at, for a window of this size.
  glm::ivec2 size_in(const glm::ivec2& window) {
    min_scale_ = std::min(1.0 * min_rows / window.y, 1.0);
    const double scale = std::min(std::max(scale_, min_scale_) * (is_idle() ? 2.0 : 1.0), 1.0);
    return glm::max(glm::ivec2(glm::dvec2(window) * scale + 0.5), 1);
  }

  /// Returns the options without the effects that there is no time for. While the user is idle, all are kept.
  [[nodiscard]] RenderOptions affordable(RenderOptions options) const {
    options.ground_cover &= is_idle() || omitted_effects_ < 1;
    options.shadows &= is_idle() || omitted_effects_ < 2;
    return options;
  }

 private:
  [[nodiscard]] bool is_idle() const { return idle_seconds_ > 3.0; }

  double idle_seconds_ = 0.0;
  double scale_ = 0.4;
  double min_scale_ = 0.0;
  double sum_ = 0.0;
  int frames_ = 0;
  int omitted_effects_ = 0;
};

}  // namespace stillpoint::engine::viewer
