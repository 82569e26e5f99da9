#pragma once

#include <algorithm>

#include "ground/query/collider.h"
#include "world/physics/broad_phase.h"
#include "world/physics/contact_cache.h"
#include "world/physics/narrow_phase.h"
#include "world/physics/rails.h"
#include "world/physics/solver.h"
#include "world/scene/world.h"

namespace stillpoint::engine {

/// Identifies a joint by its second object and its number.
using JointKey = std::pair<ObjectId, std::uint64_t>;

namespace physics {

/// Everything that the simulation keeps between steps for one world. `Simulation` owns it, and the phases of a step
/// work on it.
struct PhysicsState {
  explicit PhysicsState(World& own);

  /// Wakes a rigid body and all that it carries or is joined to, and takes them off their rails. A fixed or a
  /// deferred object stays asleep.
  void wake(RigidBody& sleeper);
  /// Wakes the rigid bodies that an object may touch. Call it before and after the object is put somewhere else.
  void wake_around(const Object& object);
  /// Translates a rigid body. If that would leave the range of `Position`, it zeroes the velocity instead.
  void move_by(RigidBody& mover, const glm::dvec3& meters);
  /// Gives a rigid body another frame and motion.
  void set_motion(RigidBody& mover, Frame frame, const Motion& motion);

  World& world;
  RigidBodies rigid_bodies;
  BroadPhase broad_phase;
  std::vector<RigidBody*> awake;    ///< A step visits only these, so sleeping objects cost nothing.
  std::vector<Collider> colliders;  ///< The ground collider of each body.
  std::map<JointKey, JointLink> joints;
  /// For each id, the objects that name it as their parent or in a joint. The object of that id need not exist.
  std::map<ObjectId, std::set<ObjectId>> dependents;
  std::vector<JointKey> broken_joints;  ///< They accumulate here until the owner clears them.

  /// If there is a clock, which returns seconds, each step appends what each of its rigid bodies has cost.
  double (*clock)() = nullptr;
  std::vector<std::pair<ObjectId, double>> costs;
  [[nodiscard]] double now() const { return clock != nullptr ? clock() : 0.0; }

  NarrowPhase narrow_phase;
  ContactCache contact_cache;
  Solver solver;
  Rails rails;
};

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

}  // namespace physics
}  // namespace stillpoint::engine
