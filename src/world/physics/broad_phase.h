#pragma once

#include <unordered_map>

#include "world/physics/rigid_body.h"
#include "world/scene/objects.h"

namespace stillpoint::engine::physics {

/// There is a rigid body for each object that can move or has been near a moving one. No result may depend on their
/// order.
class RigidBodies {
 public:
  explicit RigidBodies(Objects& objects) : objects_(objects) {}

  /// Returns an object's rigid body, which is created on first use. Throws `NotFound` for an unknown id.
  RigidBody& at(const ObjectId& id) {
    const auto found = all_.find(id);
    return (found != all_.end() ? found : all_.try_emplace(id, objects_.at(id)).first)->second;
  }
  [[nodiscard]] RigidBody* find(const ObjectId& id) {
    const auto found = all_.find(id);
    return found == all_.end() ? nullptr : &found->second;
  }
  [[nodiscard]] const RigidBody* find(const ObjectId& id) const { return const_cast<RigidBodies*>(this)->find(id); }
  void erase(const ObjectId& id) { all_.erase(id); }
  auto begin() { return all_.begin(); }
  auto end() { return all_.end(); }

 private:
  Objects& objects_;
  std::unordered_map<ObjectId, RigidBody, ObjectIdHash> all_;
};

/// Sorts oldest first, which is an order that is the same in every run.
inline void sort_by_id(std::vector<RigidBody*>& rigid_bodies) { std::ranges::sort(rigid_bodies, {}, &RigidBody::id); }

/// Finds the rigid bodies that may touch. Each one that is not fixed has a proxy: a sphere with room to move, which is
/// replaced only when the rigid body leaves it. The proxy lists the fixed objects that it overlaps, and knows whether
/// it overlaps any other proxy, so a rigid body that is by itself searches nothing in most steps.
class BroadPhase {
 public:
  BroadPhase(const Objects& objects, RigidBodies& rigid_bodies) : objects_(objects), rigid_bodies_(rigid_bodies) {}

  /// Ensures that a rigid body has a proxy that contains it as it moves by `travel`.
  void update(RigidBody& rigid_body, const glm::dvec3& travel);
  void remove(RigidBody& rigid_body);

  /// Sets `nearby` for a rigid body whose proxy is up to date. Returns false if it left some out, because the rigid
  /// body is in a heap that overlaps so deeply that a few contacts are enough to push it apart.
  bool find_nearby(RigidBody& rigid_body);

  /// Returns the rigid bodies that are not fixed and whose proxies are within `distance` of an object, oldest first.
  std::vector<RigidBody*> movable_near(const Object& object, double distance);

 private:
  const Objects& objects_;
  RigidBodies& rigid_bodies_;
  std::map<Frame, ObjectIndex> proxies_;
};

/// Returns the distance from a rigid body's position within which something else can affect it.
inline double influence_of(const RigidBody& rigid_body) {
  const double step = rigid_body.is(Mobility::walker) ? rigid_body.object->walker_settings.step_height : 0.0;
  return std::max(rigid_body.reach, 2.0 * step) + speculative_margin;
}

/// A solid thing that a rigid body may touch.
struct Obstacle {
  ObjectId id;
  RigidBody* owner = nullptr;  ///< It is null for a rock or a plant.
};

/// Calls `visit(piece, obstacle)` for each piece of the `nearby` rigid bodies and of the scatter that a sphere may
/// touch, as its center moves from `from` by `travel`. Coordinates are relative to the rigid body's position.
template <class Visit>
void for_each_nearby_piece(const RigidBody& rigid_body, const glm::dvec3& from, const glm::dvec3& travel, double radius,
                           const Visit& visit) {
  for (RigidBody* other : rigid_body.nearby) {
    if (other->object->filter.trigger) continue;
    other->object->for_each_convex(rigid_body.offset_to(*other), from, travel, radius,
                                   [&](const Convex& piece) { visit(piece, Obstacle{other->id(), other}); });
  }
  for (const ScatterCollider& scatter : rigid_body.scatter_colliders) {
    const glm::dvec3 center = scatter.piece.center - rigid_body.point();
    if (glm::distance(nearest_on_segment(from, travel, center), center) <= scatter.piece.outer_radius() + radius)
      visit(scatter.piece.moved(-rigid_body.point()), Obstacle{scatter.id});
  }
}

}  // namespace stillpoint::engine::physics
