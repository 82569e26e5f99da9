#pragma once

#include <cstdint>

#include "graphics/gl/gl.h"
#include "graphics/scene/draw_list.h"

namespace stillpoint::engine::render {

/// Limits the memory that Mesa's software renderer uses for a still. That renderer queues every triangle of a frame in
/// main memory unless it is forced to finish. Real-time frames and GPUs are never throttled.
class DrawThrottle {
 public:
  explicit DrawThrottle(bool software) : software_(software) {}

  /// Counts the triangles of a draw call. Returns true if it waited for all queued work to finish.
  bool add(const DrawList& list, std::int64_t triangles) {
    if (!software_ || list.realtime) return false;
    triangles_ += triangles;
    if (triangles_ < max_triangles) return false;
    glFinish();
    triangles_ = 0;
    return true;
  }

 private:
  static constexpr std::int64_t max_triangles = 80000;

  bool software_;
  std::int64_t triangles_ = 0;
};

}  // namespace stillpoint::engine::render
