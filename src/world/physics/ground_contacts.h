#pragma once

#include "ground/query/sweep.h"
#include "world/physics/constraints.h"

// Collision detection between a rigid body and the triangles of the height tiles. Bullet's mesh shapes are not used:
// they need a fixed spacing, at which a ship either costs milliseconds or sinks into boulders, and sliding objects
// catch on their internal edges.
namespace stillpoint::engine::physics {

/// A flyer stays this many meters from the collider, which is more than the collider's error.
inline constexpr double flyer_standoff = 0.03;

/// Returns true if a cheap search proves that a sphere contains no ground. False proves nothing.
bool is_clear_of_ground(Collider& collider, const glm::dvec3& center, double radius);

/// Returns a reduced set of the points at which a rigid body will be within `margin` of the ground once it has moved by
/// `travel`. Their separations are the present ones.
std::vector<ContactPoint> ground_contacts(Collider& collider, const RigidBody& rigid_body, const glm::dvec3& travel,
                                          double margin);

/// Returns whether a move is too long for `ground_contacts` to see all that lies along it.
bool needs_sweep(const RigidBody& rigid_body, const glm::dvec3& travel);

/// Returns where the sphere inside a rigid body's core, scaled by `share`, meets the ground as the rigid body moves
/// from `offset` beside its position by `travel`.
std::optional<SweepHit> sweep_against_ground(Collider& collider, const RigidBody& rigid_body, const glm::dvec3& offset,
                                             const glm::dvec3& travel, double share);

}  // namespace stillpoint::engine::physics
