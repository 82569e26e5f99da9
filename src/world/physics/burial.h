#pragma once

#include "world/physics/physics_state.h"

// What keeps objects on top of the ground, however they or the ground got otherwise.
namespace stillpoint::engine::physics {

/// Brings those that yield, and whose centers are all but under the ground, up to stand on it. Those that are far above
/// it get their `open_air`.
void lift_buried(PhysicsState& stage, std::span<RigidBody* const> actors);

/// Takes the colliders over to the world's latest edits, and wakes what those touch. What rising ground buries goes up
/// by as much as the ground did, and so does all that rests on it.
void follow_edits(PhysicsState& stage);

}  // namespace stillpoint::engine::physics
