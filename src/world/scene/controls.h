#pragma once

#include "base/space/vectors.h"

// The inputs with which an application drives an object.
namespace stillpoint::engine {

/// The limits of a walker's character controller.
struct WalkerSettings {
  double max_slope = 45.0;     ///< The steepest slope that it can climb, in degrees.
  double step_height = 0.4;    ///< The highest ledge that it can step onto, in meters.
  double acceleration = 30.0;  ///< In meters per second squared.

  /// Throws an `Error` if a value is out of range.
  void check(double max_step_height) const;
};

/// The control input of a walker or a flyer.
struct Control {
  glm::dvec3 velocity{0.0};  ///< The desired velocity, on the object's own axes.
  double turn = 0.0;         ///< The rate of turn, clockwise, in radians per second.
  double jump = 0.0;         ///< The upward speed of a jump in the next step, or zero.
};

/// A force and a torque that act on a dynamic object until they are changed.
struct Thrust {
  glm::dvec3 force{0.0};
  glm::dvec3 torque{0.0};
  bool own_axes = false;  ///< Whether they are on the object's axes instead of the frame's.
};

}  // namespace stillpoint::engine
