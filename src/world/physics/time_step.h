#pragma once

#include "ground/scatter/scatter_search.h"
#include "world/physics/physics_state.h"

// A step of the simulation, followed by the phases that work on the whole `PhysicsState`. They are defined in
// `frame_change.cpp`, `scatter_colliders.cpp`, `player_pushes.cpp`, `islands.cpp`, `movement.cpp`, `sleep.cpp` and
// `depenetration.cpp`.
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

/// Ensures that each rigid body that responds to contacts has the colliders of all scatter that its `travel` could
/// bring it to.
void update_scatter_colliders(PhysicsState& state, std::span<RigidBody* const> rigid_bodies);

void add_scatter_colliders(const Shape& shape, const ScatterInstance& instance,
                           std::vector<ScatterCollider>& colliders);

/// Takes the contacts with kinematic players out of `manifolds`, and resolves them with no more force than a person
/// has. To the solver, such a player would be infinitely heavy.
void push_by_players(PhysicsState& state, std::vector<ContactManifold>& manifolds, WorldTime until, double seconds);

/// The constraints of one step.
struct Constraints {
  std::vector<ContactManifold> manifolds;
  std::vector<WheelContact> wheels;
  std::vector<JointLink*> joints;
};

/// Groups a step's constraints into islands by union-find, solves each island, and records its contacts at `until`.
/// Passengers are solved after what carries them. It also marks the rigid bodies whose islands are supported, and those
/// whose islands can sleep.
void solve_islands(PhysicsState& state, Constraints& constraints, WorldTime until, double seconds);

/// Moves the awake rigid bodies by their solved velocities, with continuous collision detection against the ground.
void move_rigid_bodies(PhysicsState& state, WorldTime until, double seconds);

/// Puts the rigid bodies that have come to rest to sleep, and those that coast above the air on rails.
void update_sleep(PhysicsState& state, double seconds);

/// Moves each pushable rigid body whose core is under the ground, or nearly so, up onto the surface. For those that are
/// high above the ground, it updates `ground_free_sphere`.
void depenetrate_from_ground(PhysicsState& state, std::span<RigidBody* const> rigid_bodies);

/// Updates the ground colliders to the world's latest edits, and wakes the rigid bodies in the changed areas. A resting
/// object that rising ground would cover moves up by as much as the ground did, and so does everything stacked on it.
void apply_ground_edits(PhysicsState& state);

}  // namespace stillpoint::engine::physics
