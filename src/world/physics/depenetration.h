#pragma once

#include "world/physics/physics_state.h"

// Depenetration from the ground. The contact solver resolves shallow overlaps. These functions handle deep ones, such
// as an object that is placed underground or is covered by an edit.
namespace stillpoint::engine::physics {

/// Moves each pushable rigid body whose center is under the ground, or nearly so, up onto the surface. For those that
/// are high above the ground, it updates `ground_free_sphere`.
void depenetrate_from_ground(PhysicsState& state, std::span<RigidBody* const> rigid_bodies);

/// Updates the ground colliders to the world's latest edits, and wakes the rigid bodies in the changed areas. A resting
/// object that rising ground would cover moves up by as much as the ground did, and so does everything stacked on it.
void apply_ground_edits(PhysicsState& state);

}  // namespace stillpoint::engine::physics
