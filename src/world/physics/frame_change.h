#pragma once

#include "world/physics/physics_state.h"

namespace stillpoint::engine::physics {

/// Moves each awake, pushable rigid body into the frame that it belongs in for the next `seconds`.
///
/// Objects collide only within one frame. Away from the ground, a rigid body therefore takes the frame of a leader
/// among its neighbors: one that is not pushable, or else the oldest. A ship and its cargo then change frames together.
void change_frames(PhysicsState& state, double seconds);

}  // namespace stillpoint::engine::physics
