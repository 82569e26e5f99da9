#pragma once

#include "world/physics/physics_state.h"

namespace stillpoint::engine::physics {

/// Moves each awake actor that yields into the frame that it belongs in for the next `seconds`.
///
/// Only things in one frame collide, so away from the ground an actor takes the frame of what is near it: one that does
/// not yield, or else the oldest. A ship and its cargo then cross a border together.
void change_frames(PhysicsState& stage, double seconds);

}  // namespace stillpoint::engine::physics
