#pragma once

#include <optional>

#include "base/space/orbit.h"
#include "base/space/position.h"
#include "base/space/rotation.h"

namespace stillpoint::engine {

/// The pose and the velocities of an object in some frame.
struct Motion {
  Position position;
  /// The rotation from the object's axes (x right, y forward, z up) to the frame's.
  glm::dquat rotation = no_rotation;
  glm::dvec3 velocity{0.0};
  glm::dvec3 spin{0.0};  ///< The angular velocity, in radians per second.
};

/// A body's two reference frames, both closed-form functions of time. The inertial (non-rotating) frame has its
/// parent's axes. The spinning frame, in which the ground is fixed, has z through the north pole and x through latitude
/// 0, longitude 0.
struct BodyFrame {
  Position origin;    ///< The body's center in the parent's inertial frame. An orbit overrides it.
  WorldTime day{};    ///< The period of rotation, eastward if positive. It is zero for a body that does not spin.
  double tilt = 0.0;  ///< The tilt of the pole about the x axis, in degrees.
  std::optional<Orbit> orbit;

  /// Returns the angular velocity in radians per second, in the spinning frame's axes.
  [[nodiscard]] glm::dvec3 spin() const;
  [[nodiscard]] glm::dmat3 inertial_from_spinning(WorldTime time) const;

  /// These convert from the spinning frame to the inertial frame, and back.
  [[nodiscard]] Motion to_inertial(const Motion& motion, WorldTime time) const;
  [[nodiscard]] Motion to_spinning(const Motion& motion, WorldTime time) const;
  /// These convert from the inertial frame to the parent's, and back. They do not round the position.
  [[nodiscard]] Motion to_parent(const Motion& motion, WorldTime time) const;
  [[nodiscard]] Motion from_parent(const Motion& motion, WorldTime time) const;
  /// Returns the motion of the body's center in the parent's inertial frame.
  [[nodiscard]] Motion center(WorldTime time) const;
};

}  // namespace stillpoint::engine
