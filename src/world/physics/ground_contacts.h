#pragma once

#include "ground/query/sweep.h"
#include "world/physics/rigid_body.h"

// A solid against the ground. Bullet's mesh shapes would need a fixed spacing, at which a ship either costs
// milliseconds or sinks into boulders, and their inner edges trip what slides over them.
namespace stillpoint::engine::physics {

/// How true the collider is under a solid, in meters.
double ground_tolerance(const RoundedBox& solid);

/// Whether a quick look shows a ball to hold no ground.
bool is_open_air(Collider& collider, const glm::dvec3& center, double radius);

/// The few contacts that hold a solid off the ground, of all within `skin`. `standoff` makes it that much larger.
std::vector<Contact> ground_contacts(Collider& collider, const RigidBody& actor, double standoff);

/// Where an actor that moves from `from` by `travel` must stop, so as not to go more than a little into the ground.
/// One that is in contact already is left that little to slide in.
std::optional<SweepHit> ground_stop(Collider& collider, const RigidBody& actor, const glm::dvec3& from,
                                    const glm::dvec3& travel);

}  // namespace stillpoint::engine::physics
