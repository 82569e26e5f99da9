#pragma once

#include "world/physics/rigid_body.h"
#include "world/scene/objects.h"

// A walker is a capsule to other objects, and the solver moves it among them. To the ground it is a pair of feet on
// the exact height, and a ring of samples around them that tells a step from a slope that is too steep.
namespace stillpoint::engine::physics {

/// Sets a walker's or a flyer's velocity for a step, from its control. `support` is what a walker stands on, or null.
void steer_walker(const Ephemeris& ephemeris, RigidBody& walker, const Object* support, double seconds);
void steer_flyer(const Ephemeris& ephemeris, RigidBody& flyer, double seconds);

/// Drops a standing walker's contacts with what it can step onto, and makes the rest walls.
void fit_contacts(const RigidBody& walker, const RigidBody& other, bool walker_is_first,
                  std::vector<Contact>& contacts);

/// Fits the `travel` of walkers on one body to its ground, and sets their footing.
void follow_ground(const Ground& ground, std::span<RigidBody* const> walkers);

/// After all has moved: finds the object that a walker has under its feet, if any, and sets its footing and support.
/// Gives how far up it must move for that.
double step_onto_objects(const Objects& objects, RigidBody& walker, bool was_standing);

}  // namespace stillpoint::engine::physics
