#pragma once

#include "world/physics/physics_state.h"

// Colliders for rocks and plants. Each moving rigid body caches the few that lie along its path, and searches again
// when it leaves that region, so a forest costs nothing where nothing moves.
namespace stillpoint::engine::physics {

/// Ensures that each pushable rigid body has the colliders of all scatter that its `travel` could bring it to.
void update_scatter_colliders(PhysicsState& state, std::span<RigidBody* const> rigid_bodies);

/// Returns the object or the scatter collider that a walker stands on, or null if there is none.
const Object* support_of(const Objects& objects, const RigidBody& walker);

}  // namespace stillpoint::engine::physics
