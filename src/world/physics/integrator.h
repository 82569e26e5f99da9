#pragma once

#include "world/physics/rigid_body.h"

// Integrates motion under gravity, forces and the rotation of the frame, ignoring contacts.
namespace stillpoint::engine::physics {

/// Sets the velocity at the end of a step, by the classic fourth-order Runge-Kutta method. The position is not changed:
/// the method's displacement is that velocity times the step, plus `flight_correction`.
void integrate_velocity(const Ephemeris& ephemeris, RigidBody& rigid_body, double seconds);

/// Turns a rigid body by its angular velocity. A dynamic one conserves its angular momentum in the inertial frame, so
/// it tumbles if its moments of inertia differ.
void integrate_rotation(const Ephemeris& ephemeris, RigidBody& rigid_body, double seconds);

/// Sets a kinematic rigid body's velocities so that it reaches its target on time, if it has a target.
void steer_to_target(RigidBody& rigid_body, double seconds);

/// Returns the datum's normal in a spinning frame, and the object's own z axis in any other frame.
glm::dvec3 up_of(const Ephemeris& ephemeris, const RigidBody& rigid_body);

}  // namespace stillpoint::engine::physics
