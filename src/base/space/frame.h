#pragma once

#include <optional>

#include "base/space/orbit.h"
#include "base/space/position.h"
#include "base/space/rotation.h"

namespace stillpoint::engine {

/// Where something is and how it moves, in some frame.
struct Motion {
  Position position;
  glm::dquat rotation = no_rotation;  ///< From its own axes: x right, y forward, z up.
  glm::dvec3 velocity{0.0};
  glm::dvec3 spin{0.0};  ///< Its angular velocity, in radians a second.
};

/// A body's two frames, both closed functions of time. The non-rotating one has its parent's axes. The spinning one,
/// the home of its terrain, has z through the north pole and x through latitude 0, longitude 0.
struct BodyFrame {
  Position origin;    ///< In the parent's non-rotating frame, unless there is an orbit.
  WorldTime day{};    ///< One turn, eastward if positive. Zero for a body that does not spin.
  double tilt = 0.0;  ///< Of the pole about the x axis, in degrees.
  std::optional<Orbit> orbit;

  /// In radians a second, on the spinning frame's own axes.
  [[nodiscard]] glm::dvec3 spin() const;
  [[nodiscard]] glm::dmat3 inertial_from_spinning(WorldTime time) const;

  /// From the spinning frame to the non-rotating one, and back.
  [[nodiscard]] Motion to_inertial(const Motion& motion, WorldTime time) const;
  [[nodiscard]] Motion to_spinning(const Motion& motion, WorldTime time) const;
  /// From the non-rotating frame to the parent's, and back. Positions take no rounding.
  [[nodiscard]] Motion to_parent(const Motion& motion, WorldTime time) const;
  [[nodiscard]] Motion from_parent(const Motion& motion, WorldTime time) const;
  /// Of the body's center in the parent's non-rotating frame.
  [[nodiscard]] Motion center(WorldTime time) const;
};

}  // namespace stillpoint::engine
