#pragma once

#include "physics/contact_log.h"
#include "physics/solver.h"
#include "terrain/collider.h"
#include "world/world.h"

namespace stillpoint::engine::physics {

/// All that the physics keeps of one world.
struct Stage {
  explicit Stage(World& own) : world(own), colliders(own.bodies.size()) {}

  /// Throws for a stale id.
  Actor& actor(const ObjectId& id) { return actors.try_emplace(id, world.objects.at(id)).first->second; }
  Collider& collider(int body) {
    std::optional<Collider>& made = colliders[body];
    return made ? *made : made.emplace(world.bodies[body].ground, collider_tolerance);
  }

  /// A fixed object never wakes.
  void wake(Actor& sleeper) {
    if (sleeper.awake || sleeper.is(Mobility::fixed)) return;
    sleeper.awake = true;
    sleeper.still_seconds = 0.0;
    awake.push_back(&sleeper);
  }

  World& world;
  std::map<ObjectId, Actor> actors;  ///< Of all that can move, and of what has been touched.
  std::vector<Actor*> awake;         ///< A step costs nothing for the rest.
  std::vector<std::optional<Collider>> colliders;
  ContactLog log;
  Solver solver;
};

/// Takes the world on to a later time, in one step.
void take_step(Stage& stage, WorldTime until);

/// Brings those that yield, and whose centers are all but under the ground, up to stand on it.
void lift_buried(Stage& stage, std::span<Actor* const> actors);

}  // namespace stillpoint::engine::physics
