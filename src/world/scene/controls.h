#pragma once

#include "base/space/vectors.h"

// The inputs with which an application drives an object.
namespace stillpoint::engine {

struct WalkerSettings {
  double max_slope = 45.0;
  double step_height = 0.4;
  double acceleration = 30.0;
};

/// What a walker or a flyer is trying to do.
struct Control {
  glm::dvec3 velocity{0.0};  ///< On its own axes.
  double turn = 0.0;         ///< Clockwise, in radians a second.
  double jump = 0.0;         ///< The speed of a jump in the next step.
};

/// Acts on a dynamic object until it is changed.
struct Thrust {
  glm::dvec3 force{0.0};
  glm::dvec3 torque{0.0};
  bool own_axes = false;
};

}  // namespace stillpoint::engine
