#pragma once

#include "ground/query/sweep.h"
#include "world/physics/rigid_body.h"

// Collision detection between a convex shape and the ground. Bullet's mesh shapes are not used: they need a fixed
// spacing, at which a ship either costs milliseconds or sinks into boulders, and sliding objects catch on their
// internal edges.
namespace stillpoint::engine::physics {

/// Returns true if a cheap search proves that a sphere contains no ground. False proves nothing.
bool is_clear_of_ground(Collider& collider, const glm::dvec3& center, double radius);

/// Returns a reduced set of the contact points within `speculative_margin` of the ground. The shape is first enlarged
/// by `standoff`.
std::vector<ContactPoint> ground_contacts(Collider& collider, const RigidBody& rigid_body, double standoff);

/// Sweeps a rigid body from `from` by `travel`, and returns where it must stop so as not to penetrate the ground
/// deeply. A dynamic one that is already in contact is swept with a smaller radius, so that it can slide.
std::optional<SweepHit> sweep_against_ground(Collider& collider, const RigidBody& rigid_body, const glm::dvec3& from,
                                             const glm::dvec3& travel);

}  // namespace stillpoint::engine::physics
