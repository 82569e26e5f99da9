#pragma once

#include "world/physics/constraints.h"

// Wheels have no mass of their own. Each finds the surface under it, and is then a spring and a patch of friction in
// the solver, so a vehicle holds still on a slope and pushes back on what it drives over.
namespace stillpoint::engine::physics {

/// Appends a contact for each wheel of a vehicle that reaches the ground or something in its `nearby`. `ground` is null
/// if there is none to reach.
void find_wheel_contacts(const Ground* ground, RigidBody& vehicle, std::vector<WheelContact>& contacts);

/// Stores the outcome of a solved contact in the wheel's state.
void finish_wheel(const WheelContact& contact, double seconds);

}  // namespace stillpoint::engine::physics
