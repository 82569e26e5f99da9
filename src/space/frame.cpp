#include "space/frame.h"

#include <cmath>

#include <fmt/core.h>

#include "space/trigonometry.h"
#include "stillpoint/error.h"

namespace stillpoint::engine {

WorldTime world_time(double seconds) {
  if (!(std::abs(seconds) <= max_seconds)) {
    throw Error(fmt::format("the time {} s is out of range: keep it within 3.2e12 s (100,000 years)", seconds));
  }
  return WorldTime(std::llround(seconds * 1e6));
}

glm::dmat3 BodyFrame::parent_from_body(WorldTime time) const {
  if (day == WorldTime::zero()) return glm::dmat3(1.0);
  const SinCos turn = sin_cos(360.0 * static_cast<double>((time % day).count()) / static_cast<double>(day.count()));
  return {{turn.cos, turn.sin, 0.0}, {-turn.sin, turn.cos, 0.0}, {0.0, 0.0, 1.0}};
}

Position BodyFrame::to_parent(const Position& in_body, WorldTime time) const {
  return origin + parent_from_body(time) * (in_body - Position{});
}

Position BodyFrame::to_body(const Position& in_parent, WorldTime time) const {
  return Position{} + glm::transpose(parent_from_body(time)) * (in_parent - origin);
}

}  // namespace stillpoint::engine
