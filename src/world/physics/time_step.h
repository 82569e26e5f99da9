#pragma once

#include "world/physics/physics_state.h"

// A step of the simulation, followed by the phases that work on the whole `PhysicsState`. They are defined in
// `frame_change.cpp`, `scatter_colliders.cpp`, `islands.cpp` and `depenetration.cpp`.
namespace stillpoint::engine::physics {

/// A rigid body must have been at rest for this many seconds before it can sleep.
inline constexpr double sleep_seconds = 1.0;

/// Advances the world to the time `until` in a single step.
void take_step(PhysicsState& state, WorldTime until);

/// Moves each awake, pushable rigid body into the frame that it belongs in for the next `seconds`.
///
/// Objects collide only within one frame. Away from the ground, a rigid body therefore takes the frame of a leader
/// among its neighbors: one that is not pushable, or else the oldest. A ship and its cargo then change frames together.
void change_frames(PhysicsState& state, double seconds);

/// Ensures that each pushable rigid body has the colliders of all scatter that its `travel` could bring it to.
void update_scatter_colliders(PhysicsState& state, std::span<RigidBody* const> rigid_bodies);

/// Returns the object or the scatter collider that a walker stands on, or null if there is none.
const Object* support_of(const Objects& objects, const RigidBody& walker);

/// Groups a step's manifolds into islands by union-find, solves each island, and records its contacts at `until`. It
/// also marks the rigid bodies whose islands are supported, and those whose islands can sleep.
///
/// An island is a set of pushable rigid bodies that are connected by contacts. A rigid body that is not pushable
/// connects nothing, and may appear in several islands.
void solve_islands(PhysicsState& state, std::vector<ContactManifold>& manifolds, WorldTime until, double seconds);

/// Moves each pushable rigid body whose center is under the ground, or nearly so, up onto the surface. For those that
/// are high above the ground, it updates `ground_free_sphere`.
void depenetrate_from_ground(PhysicsState& state, std::span<RigidBody* const> rigid_bodies);

/// Updates the ground colliders to the world's latest edits, and wakes the rigid bodies in the changed areas. A resting
/// object that rising ground would cover moves up by as much as the ground did, and so does everything stacked on it.
void apply_ground_edits(PhysicsState& state);

}  // namespace stillpoint::engine::physics
