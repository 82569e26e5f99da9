#pragma once

#include "world/physics/physics_state.h"

// Scatter in the physics. Each actor carries the few rocks and plants around its way, and looks again when it leaves
// them, so a forest costs nothing where nothing moves.
namespace stillpoint::engine::physics {

/// Gives each actor that yields all the props that its `travel` could bring it to.
void stock_props(PhysicsState& stage, std::span<RigidBody* const> actors);

/// The object or the prop that a walker stands on. Null for none.
const Object* support_of(const Objects& objects, const RigidBody& walker);

}  // namespace stillpoint::engine::physics
