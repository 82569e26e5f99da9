#pragma once

#include "world/physics/physics_state.h"

// Keeps the rigid bodies' pointers to their parents and joints in step with the ids that their objects hold, and moves
// objects with their parents. Objects are loaded in any order and may be replaced, so a link takes effect whenever both
// of its ends exist.
namespace stillpoint::engine::physics {

/// Links an object that was just added or changed, and those that refer to it. A child is put where its object says
/// that it is on its parent.
void link(PhysicsState& state, const Object& object);
/// Undoes `link`, and wakes the other ends. Call it before the object is changed or removed.
void unlink(PhysicsState& state, const Object& object);

/// Adds `shift` to the anchors and the places of children that are given on the axes of an unlinked object.
void shift_links(PhysicsState& state, Object& object, const glm::dvec3& shift);

/// Throws an `Error` if a rigid body is nested too deeply to become the parent of a new one.
void check_room_on(const RigidBody& parent);
/// Throws an `Error` if one rigid body cannot become the parent of another.
void check_parent(const PhysicsState& state, const RigidBody& child, const RigidBody& parent);
/// Changes the parent of a rigid body, which stays where it is. `parent` may be null.
void set_parent(PhysicsState& state, RigidBody& child, RigidBody* parent);
void remove_joint(PhysicsState& state, const JointKey& key);

/// Returns the rigid bodies that must go along if one is teleported to `motion`: all that are joined to it, directly or
/// not. It returns none if the joints can stay whole, or if they tie it to something that cannot be pushed.
std::vector<const RigidBody*> dragged_by_teleport(const RigidBody& rigid_body, Frame frame, const Motion& motion);

/// Stores where a child is on its parent.
void record_place_on_parent(const RigidBody& child);
/// Moves a rigid body's attachments to their places on it, and its passengers too if `with_passengers` is set.
void carry_children(PhysicsState& state, const RigidBody& parent, bool with_passengers);

/// Makes a rigid body a passenger if it is inside the object that it touches, or inside that object's carrier.
void try_boarding(PhysicsState& state, RigidBody& rigid_body, RigidBody& touched);
/// Clears the parent of a passenger that has left it, and otherwise records its place.
void update_passenger(PhysicsState& state, RigidBody& passenger);

}  // namespace stillpoint::engine::physics
