#pragma once

#include <algorithm>
#include <unordered_map>

#include "ground/query/collider.h"
#include "world/physics/contact_cache.h"
#include "world/physics/solver.h"
#include "world/scene/world.h"

namespace stillpoint::engine::physics {

/// Everything that the simulation keeps between steps for one world. `Simulation` owns it, and the phases of a step
/// work on it.
struct PhysicsState {
  explicit PhysicsState(World& own);

  /// Returns an object's rigid body, which is created on first use. Throws `NotFound` for an unknown id.
  RigidBody& rigid_body(const ObjectId& id) {
    const auto found = rigid_bodies.find(id);
    return (found != rigid_bodies.end() ? found : rigid_bodies.try_emplace(id, world.objects.at(id)).first)->second;
  }

  /// Returns the rigid bodies in the object's frame that it can collide with and that may be within `distance` of it,
  /// oldest first. This is the broad phase.
  std::vector<RigidBody*> neighbors(const Object& object, double distance);
  /// Returns the same, followed by those of the rigid body's scatter colliders that are within `distance`.
  std::vector<RigidBody*> neighbors(const RigidBody& rigid_body, double distance);
  /// Wakes a rigid body and reactivates its cached contacts. A fixed object stays asleep.
  void wake(RigidBody& sleeper);
  /// Translates a rigid body. If that would leave the range of `Position`, it zeroes the velocity instead.
  void move_by(RigidBody& mover, const glm::dvec3& meters);

  World& world;
  /// There is one for each object that can move or has been near a moving one. No result may depend on their order.
  std::unordered_map<ObjectId, RigidBody, ObjectIdHash> rigid_bodies;
  std::vector<RigidBody*> awake;    ///< A step visits only these, so sleeping objects cost nothing.
  std::vector<Collider> colliders;  ///< The ground collider of each body.
  ContactCache contact_cache;
  Solver solver;
};

/// Sorts oldest first, which is an order that is the same in every run.
inline void sort_by_id(std::vector<RigidBody*>& rigid_bodies) { std::ranges::sort(rigid_bodies, {}, &RigidBody::id); }

/// Groups the rigid bodies that are in a spinning frame and satisfy `keep` by the body that owns the frame, so that
/// each ground can be sampled in one batch.
template <class Keep>
std::map<int, std::vector<RigidBody*>> group_by_body(std::span<RigidBody* const> rigid_bodies, const Keep& keep) {
  std::map<int, std::vector<RigidBody*>> groups;
  for (RigidBody* rigid_body : rigid_bodies) {
    if (rigid_body->frame().spinning && keep(*rigid_body)) groups[rigid_body->frame().body].push_back(rigid_body);
  }
  return groups;
}

}  // namespace stillpoint::engine::physics
