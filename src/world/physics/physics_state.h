#pragma once

#include <unordered_map>

#include "ground/query/collider.h"
#include "world/physics/contact_log.h"
#include "world/physics/solver.h"
#include "world/scene/world.h"

namespace stillpoint::engine::physics {

/// All that the physics keeps of one world.
struct PhysicsState {
  explicit PhysicsState(World& own);

  /// Throws for a stale id.
  RigidBody& actor(const ObjectId& id) {
    const auto found = actors.find(id);
    return (found != actors.end() ? found : actors.try_emplace(id, world.objects.at(id)).first)->second;
  }
  Collider& collider(int body) { return colliders[body]; }

  /// The others in an object's frame that may be within `distance` of it, oldest first.
  std::vector<RigidBody*> near(const Object& object, double distance);
  /// The same, and then its props.
  std::vector<RigidBody*> near(const RigidBody& actor, double distance);
  /// A fixed object never wakes.
  void wake(RigidBody& sleeper);
  /// At the edge of what positions reach, it stops instead.
  void move_by(RigidBody& mover, const glm::dvec3& meters);

  World& world;
  /// Of all that can move, and of what has been near that. Nothing may depend on their order.
  std::unordered_map<ObjectId, RigidBody, ObjectIdHash> actors;
  std::vector<RigidBody*> awake;  ///< A step costs nothing for the rest.
  std::vector<Collider> colliders;
  ContactLog log;
  Solver solver;
};

/// Takes the world on to a later time, in one step.
void take_step(PhysicsState& stage, WorldTime until);

/// Those of the actors that `keep` says so of, by the body on whose ground they are.
template <class Keep>
std::map<int, std::vector<RigidBody*>> by_body(std::span<RigidBody* const> actors, const Keep& keep) {
  std::map<int, std::vector<RigidBody*>> groups;
  for (RigidBody* actor : actors) {
    if (actor->object->frame.spinning && keep(*actor)) groups[actor->object->frame.body].push_back(actor);
  }
  return groups;
}

}  // namespace stillpoint::engine::physics
