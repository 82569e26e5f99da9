#pragma once

#include "world/physics/rigid_body.h"
#include "world/scene/objects.h"

// The character controllers. To other objects a walker is a capsule, which the contact solver moves among them. To the
// ground it is a point at the exact height, with a ring of samples around it that distinguishes a step from a slope
// that is too steep.
namespace stillpoint::engine::physics {

/// These set the velocity and heading for a step from the control input. `support` is the object that the walker stands
/// on, or null.
void steer_walker(const Ephemeris& ephemeris, RigidBody& walker, const Object* support, double seconds);
void steer_flyer(const Ephemeris& ephemeris, RigidBody& flyer, double seconds);

/// For a standing walker, drops the contacts with surfaces that it can step onto, and makes the normals of the others
/// horizontal so that they act as walls. It does nothing for any other rigid body.
void adjust_walker_contacts(const RigidBody& walker, const RigidBody& other, bool walker_is_first,
                            std::vector<ContactPoint>& contacts);

/// Adjusts the `travel` of walkers on one body so that they follow its ground, and sets their ground state.
void follow_ground(const Ground& ground, std::span<RigidBody* const> walkers);

/// Finds the object under a walker's feet, if any, and sets its ground state and support. Call it after everything has
/// moved. Returns how far the walker must move up to stand on that object, which is negative for a step down.
double step_onto_objects(const Objects& objects, RigidBody& walker, bool was_standing);

}  // namespace stillpoint::engine::physics
