#pragma once

#include "net/protocol/codec.h"

// The geometry with which a server tells a client where its copy of the edits is complete. Each body is divided into
// a coarse grid of cubic blocks, of which a few thousand touch its datum. docs/protocol.md defines the grid.
namespace stillpoint::engine::protocol {

inline constexpr int max_watched_balls = 32;

/// A ball around a point of a body's datum. Its center is in meters from the body's center.
struct DatumBall {
  std::size_t body = 0;
  glm::dvec3 center{0.0};
  double radius = 0.0;

  [[nodiscard]] bool meets(const DatumBall& other) const {
    return body == other.body && glm::distance(center, other.center) <= radius + other.radius;
  }
  [[nodiscard]] bool contains(const DatumBall& other) const {
    return body == other.body && glm::distance(center, other.center) + other.radius <= radius;
  }
  friend bool operator==(const DatumBall&, const DatumBall&) = default;
};

void encode(const DatumBall& ball, wire::Ball& message);
/// Throws an `Error` for numbers that are missing or not finite. The caller checks the body.
DatumBall decode(const wire::Ball& message);

/// Calls `visit` with the number of each block that the ball's bounding box meets.
template <class Visit>
void for_each_block(const Shape& shape, const DatumBall& ball, const Visit& visit) {
  const double side = std::max(shape.radius() / 16.0, 4096.0);
  const double last = std::ceil(shape.radius() / side);
  const auto index_of = [&](const glm::dvec3& point) {
    return glm::ivec3(glm::clamp(glm::floor(point / side), -last, last)) + 32;
  };
  const glm::ivec3 low = index_of(ball.center - ball.radius);
  const glm::ivec3 high = index_of(ball.center + ball.radius);
  for (int z = low.z; z <= high.z; ++z) {
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x)
        visit(static_cast<std::uint32_t>(ball.body << 18) + static_cast<std::uint32_t>(z << 12 | y << 6 | x));
    }
  }
}

}  // namespace stillpoint::engine::protocol
