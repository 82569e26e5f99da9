#pragma once

#include <cstdint>

#include "graphics/gl/gl.h"
#include "graphics/scene/draw_list.h"

namespace stillpoint::engine::render {

/// Mesa's software renderer queues every triangle of a frame in main memory, unless it is made to catch up. A still can
/// afford the wait.
class Backlog {
 public:
  explicit Backlog(bool software) : software_(software) {}

  /// After a draw call. True if all that was queued has now been drawn.
  bool add(const DrawList& list, std::int64_t triangles) {
    if (!software_ || list.moving) return false;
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
