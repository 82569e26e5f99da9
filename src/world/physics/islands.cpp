#include <algorithm>

#include "world/physics/time_step.h"

namespace stillpoint::engine::physics {
namespace {

/// An object that hits the ground faster than this many meters per second digs in and stops at once.
constexpr double dig_speed = 100.0;

bool is_pushable(const RigidBody* rigid_body) { return rigid_body != nullptr && rigid_body->is_pushable(); }

void dig_in(const ContactManifold& manifold) {
  RigidBody& rigid_body = *manifold.first;
  const auto is_hard_impact = [&](const ContactPoint& contact) {
    return -glm::dot(rigid_body.start_velocity, contact.normal) > dig_speed;
  };
  if (!rigid_body.is(Mobility::dynamic) || std::ranges::none_of(manifold.contacts, is_hard_impact)) return;
  rigid_body.travel = rigid_body.motion().velocity = rigid_body.motion().spin = glm::dvec3(0.0);
}

}  // namespace

void solve_islands(PhysicsState& state, std::vector<ContactManifold>& manifolds, WorldTime until, double seconds) {
  const std::vector<RigidBody*>& awake = state.awake;
  std::vector<int> parents(awake.size());
  for (int k = 0; k < std::ssize(awake); ++k) parents[k] = awake[k]->island = k;
  const auto root = [&](const RigidBody* rigid_body) {
    int index = rigid_body->island;
    while (parents[index] != index) index = parents[index] = parents[parents[index]];
    return index;
  };

  for (const ContactManifold& manifold : manifolds) {
    if (is_pushable(manifold.second)) parents[root(manifold.first)] = root(manifold.second);
  }
  // The contacts that are solved last prevail, so static contacts go last. A door that closes on a walker then passes
  // through the walker, instead of pushing it through the wall.
  std::ranges::stable_partition(manifolds, [](const ContactManifold& manifold) {
    return manifold.second != nullptr && !manifold.second->is(Mobility::fixed);
  });
  std::map<int, std::vector<ContactManifold*>> islands;
  for (ContactManifold& manifold : manifolds) {
    state.contact_cache.warm_start(manifold);
    islands[root(manifold.first)].push_back(&manifold);
  }
  for (const auto& [index, island] : islands) {
    state.solver.solve(island, seconds);
    bool supported = false;
    bool can_sleep = true;
    for (const ContactManifold* manifold : island) {
      state.contact_cache.record(*manifold, until);
      supported |= !is_pushable(manifold->second);
      for (const RigidBody* rigid_body : {manifold->first, manifold->second}) {
        can_sleep &= rigid_body == nullptr || !rigid_body->awake || rigid_body->sleep_time >= sleep_seconds;
      }
      if (manifold->second == nullptr) dig_in(*manifold);
    }
    for (const ContactManifold* manifold : island) {
      for (RigidBody* rigid_body : {manifold->first, manifold->second}) {
        if (!is_pushable(rigid_body)) continue;
        rigid_body->supported = supported;
        rigid_body->can_sleep = supported && can_sleep;
        rigid_body->in_active_island = !rigid_body->can_sleep;
      }
    }
  }
}

}  // namespace stillpoint::engine::physics
