#pragma once

#include <chrono>

#include "space/position.h"

namespace stillpoint::engine {

/// Time since the world began.
using WorldTime = std::chrono::microseconds;

/// About 100,000 years.
inline constexpr double max_seconds = 3.2e12;

/// Throws unless `seconds` is finite and within `max_seconds`.
WorldTime world_time(double seconds);

/// Where a body is. Its spinning frame, the home of its terrain, has z through the north pole and x through latitude
/// 0, longitude 0. It is a closed function of time, and has its parent's axes at time 0.
struct BodyFrame {
  Position origin;  ///< In the parent's non-rotating frame.
  WorldTime day{};  ///< One turn, eastward if positive. Zero for a body that does not spin.

  [[nodiscard]] glm::dmat3 parent_from_body(WorldTime time) const;
  [[nodiscard]] Position to_parent(const Position& in_body, WorldTime time) const;
  [[nodiscard]] Position to_body(const Position& in_parent, WorldTime time) const;
};

}  // namespace stillpoint::engine
