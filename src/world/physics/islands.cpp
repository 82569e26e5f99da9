#include <algorithm>
#include <numeric>

#include "world/physics/time_step.h"

namespace stillpoint::engine::physics {
namespace {

/// A contact that is at most this many meters wide supports an object even if it bears no load.
constexpr double touching_distance = 1e-3;

/// Groups the awake rigid bodies by union-find, and keeps what is known of each group under the index of its root.
class IslandBuilder {
 public:
  struct Group {
    bool supported = false;
    bool restless = false;
    double mass = 0.0;
    glm::dvec3 mean_correction{0.0};
  };

  explicit IslandBuilder(std::span<RigidBody* const> awake) : parents_(awake.size()), groups_(awake.size()) {
    std::iota(parents_.begin(), parents_.end(), 0);
    for (int k = 0; k < std::ssize(awake); ++k) awake[k]->island = k;
  }

  int root(const RigidBody& rigid_body) {
    int index = rigid_body.island;
    while (parents_[index] != index) index = parents_[index] = parents_[parents_[index]];
    return index;
  }
  Group& group(const RigidBody& rigid_body) { return groups_[root(rigid_body)]; }

  void connect(const RigidBody& first, const RigidBody* second) {
    if (second != nullptr && first.is_pushable() && second->is_pushable() && first.depth == second->depth)
      parents_[root(first)] = root(*second);
  }

 private:
  std::vector<int> parents_;
  std::vector<Group> groups_;
};

/// Returns the one of two linked rigid bodies that gives way. A passenger gives way to what carries it.
RigidBody& yielding(RigidBody& first, RigidBody* second) {
  const bool second_yields =
      second != nullptr && second->is_pushable() && (!first.is_pushable() || second->depth > first.depth);
  return second_yields ? *second : first;
}

/// A constraint, in the order in which it is solved.
struct Link {
  int depth;
  int island;
  /// The contacts that are solved last prevail, so static contacts go last. A door that closes on a walker then passes
  /// through the walker, instead of pushing it through the wall.
  bool is_static;
  RigidBody* first;
  RigidBody* second;
  ContactManifold* manifold = nullptr;
  WheelContact* wheel = nullptr;
  JointLink* joint = nullptr;

  [[nodiscard]] bool holds() const {
    const auto touches = [](const ContactPoint& contact) {
      return contact.impulse > 0.0 || contact.separation < touching_distance;
    };
    return manifold == nullptr || std::ranges::any_of(manifold->contacts, touches);
  }
};

}  // namespace

void solve_islands(PhysicsState& state, Constraints& constraints, WorldTime until, double seconds) {
  std::vector<Link> links;
  const auto add = [&](RigidBody* first, RigidBody* second) -> Link& {
    return links.emplace_back(Link{0, 0, second == nullptr || second->is(Mobility::fixed), first, second});
  };
  for (ContactManifold& manifold : constraints.manifolds) add(manifold.first, manifold.second).manifold = &manifold;
  for (WheelContact& wheel : constraints.wheels) add(wheel.first, wheel.second).wheel = &wheel;
  for (JointLink* joint : constraints.joints) add(joint->first->root, joint->second->root).joint = joint;
  IslandBuilder builder(state.awake);
  for (const Link& link : links) builder.connect(*link.first, link.second);
  for (Link& link : links) {
    const RigidBody& moved = yielding(*link.first, link.second);
    link.depth = moved.depth;
    link.island = builder.root(moved);
  }
  std::ranges::stable_sort(links, {},
                           [](const Link& link) { return std::tuple(link.depth, link.island, link.is_static); });

  Island island;
  for (auto first = links.begin(), last = first; first != links.end(); first = last) {
    last = std::find_if(first, links.end(), [&](const Link& link) { return link.island != first->island; });
    island.depth = first->depth;
    island.manifolds.clear();
    island.wheels.clear();
    island.joints.clear();
    for (const Link& link : std::span(first, last)) {
      if (link.manifold != nullptr) state.contact_cache.warm_start(*island.manifolds.emplace_back(link.manifold));
      if (link.wheel != nullptr) island.wheels.push_back(link.wheel);
      if (link.joint != nullptr) island.joints.push_back(link.joint);
    }
    const double start = state.now();
    state.solver.solve(island, seconds);
    const double cost = (state.now() - start) / static_cast<double>(last - first);
    IslandBuilder::Group& group = builder.group(yielding(*first->first, first->second));
    for (const Link& link : std::span(first, last)) {
      yielding(*link.first, link.second).cost += cost;
      if (link.manifold != nullptr) state.contact_cache.record(*link.manifold, until);
      for (const RigidBody* rigid_body : {link.first, link.second}) {
        if (island.moves(rigid_body)) continue;
        group.supported |= link.holds();
        group.restless |= rigid_body != nullptr && rigid_body->awake;
      }
    }
  }

  for (const RigidBody* rigid_body : state.awake) {
    if (!rigid_body->is_pushable()) continue;
    IslandBuilder::Group& group = builder.group(*rigid_body);
    group.supported |= rigid_body->submerged > 0.0 || rigid_body->ground_state == Footing::standing;
    group.restless |=
        rigid_body->sleep_time < sleep_seconds || (rigid_body->parent != nullptr && rigid_body->parent->awake);
    group.mass += rigid_body->object->mass;
    group.mean_correction =
        glm::mix(group.mean_correction, rigid_body->flight_correction, rigid_body->object->mass / group.mass);
  }
  // All of an island gets the same flight correction, or its constraints would drift. A supported one gets that of what
  // it stands on, because its own would lift it off.
  for (RigidBody* rigid_body : state.awake) {
    if (!rigid_body->is_pushable()) continue;
    const IslandBuilder::Group& group = builder.group(*rigid_body);
    rigid_body->supported = group.supported;
    rigid_body->can_sleep = group.supported && !group.restless;
    rigid_body->flight_correction = group.supported ? glm::dvec3(0.0) : group.mean_correction;
  }
  for (RigidBody* rigid_body : state.awake) {
    const RigidBody* carrier = rigid_body;
    while (carrier->is_passenger() && carrier->supported) carrier = carrier->parent->root;
    if (carrier->awake) rigid_body->flight_correction = carrier->flight_correction;
  }
}

}  // namespace stillpoint::engine::physics
