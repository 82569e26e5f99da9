#pragma once

#include "world/physics/rigid_body.h"

// Motion under gravity, thrust and a frame's spin, with nothing in the way.
namespace stillpoint::engine::physics {

/// Gives the actor its velocity at the end of a step, and its `curve`: together they are a Runge-Kutta step.
void fly(const Ephemeris& ephemeris, RigidBody& actor, double seconds);

/// Turns it by its spin. A dynamic one keeps its angular momentum as the stars see it, and so tumbles if it is uneven.
void rotate(const Ephemeris& ephemeris, RigidBody& actor, double seconds);

/// Sets a kinematic actor's velocities for its goal, if it has one.
void head_for_goal(RigidBody& actor, double seconds);

/// Up from the body in a spinning frame, and the object's own elsewhere.
glm::dvec3 up_of(const Ephemeris& ephemeris, const RigidBody& actor);

/// Zero for one that is not finite.
inline glm::dvec3 no_longer_than(const glm::dvec3& vector, double limit) {
  const double length = glm::length(vector);
  // A little under, or rounding could leave it past the limit, and it could be saved but not read again.
  return length <= limit ? vector : length < HUGE_VAL ? vector * (limit / length * (1.0 - 1e-12)) : glm::dvec3(0.0);
}

}  // namespace stillpoint::engine::physics
