#pragma once

#include "world/physics/physics_state.h"

namespace stillpoint::engine::physics {

/// A rigid body must have been at rest for this many seconds before it can sleep.
inline constexpr double sleep_seconds = 1.0;

/// Groups a step's manifolds into islands by union-find, solves each island, and records its contacts at `until`. It
/// also marks the rigid bodies whose islands are supported, and those whose islands can sleep.
///
/// An island is a set of pushable rigid bodies that are connected by contacts. A rigid body that is not pushable
/// connects nothing, and may appear in several islands.
void solve_islands(PhysicsState& state, std::vector<ContactManifold>& manifolds, WorldTime until, double seconds);

}  // namespace stillpoint::engine::physics
