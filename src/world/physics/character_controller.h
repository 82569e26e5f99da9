#pragma once

#include "world/physics/broad_phase.h"
#include "world/physics/constraints.h"
#include "world/physics/forces.h"

// The character controllers. To other objects a walker is a capsule, which the contact solver moves among them. To the
// ground it is a point at the exact height, with a ring of samples around it that distinguishes a step from a slope
// that is too steep.
namespace stillpoint::engine::physics {

/// These set the velocity and heading for a step from the control input. `support` is the rigid body that the walker
/// stands on, or null.
void steer_walker(const Ephemeris& ephemeris, RigidBody& walker, RigidBody* support, double seconds);
void steer_flyer(const Ephemeris& ephemeris, RigidBody& flyer, double seconds);

/// Returns the direction in which a walker stands: along its parent's z axis, or else the datum's normal. One that
/// floats in space, or stands on something that does, keeps its own.
glm::dvec3 upright_of(const Ephemeris& ephemeris, const RigidBody& walker, const RigidBody* support);

/// Returns whether a standing walker steps onto a surface instead of colliding with it. `point` is relative to its
/// feet.
bool steps_onto(const RigidBody& walker, const Obstacle& obstacle, const glm::dvec3& point, const glm::dvec3& normal);
/// For a standing walker, makes the normals of its contacts horizontal, so that they act as walls. It does nothing for
/// any other rigid body.
void make_walls_upright(const RigidBody& walker, const RigidBody* other, std::vector<ContactPoint>& contacts);

/// Adjusts the `travel` of walkers on one body so that they follow its ground, and sets their ground state.
void follow_ground(const Ground& ground, std::span<RigidBody* const> walkers);

/// Finds the object under a walker's feet, if any, and sets its ground state and support. Call it after everything has
/// moved. Returns how far the walker must move up to stand on that object, which is negative for a step down.
double step_onto_objects(RigidBody& walker, bool was_standing);

}  // namespace stillpoint::engine::physics
