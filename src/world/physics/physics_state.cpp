#include "world/physics/physics_state.h"

namespace stillpoint::engine::physics {
namespace {

/// Objects stop this many meters from their frame's origin, just inside the range of `Position`.
constexpr double max_coordinate = 1.4e14;

}  // namespace

PhysicsState::PhysicsState(World& own)
    : world(own), rigid_bodies(own.objects), broad_phase(own.objects, rigid_bodies), rails(*this) {
  for (const Body& body : own.bodies) colliders.emplace_back(body.ground);
}

void PhysicsState::wake(RigidBody& sleeper) {
  const auto add = [&](RigidBody& rigid_body) {
    if (rigid_body.awake || rigid_body.is(Mobility::fixed) || rigid_body.object->network.deferred) return;
    contact_cache.reactivate(rigid_body.id());
    rigid_body.awake = true;
    rigid_body.sleep_time = rigid_body.free_time = 0.0;
    rigid_body.searched = rigid_body.can_sleep = false;
    rigid_body.travel = rigid_body.moved = glm::dvec3(0.0);
    rigid_body.turned = no_rotation;
    rigid_body.order = awake.size();
    awake.push_back(&rigid_body);
  };
  std::size_t next = awake.size();
  add(sleeper);
  for (; next < awake.size(); ++next) {
    RigidBody& rigid_body = *awake[next];
    if (rigid_body.coast != nullptr) {
      for (RigidBody* member : rails.release(*rigid_body.coast)) add(*member);
    }
    add(*rigid_body.root);
    for (RigidBody* child : rigid_body.children) add(*child);
    for (const JointLink* link : rigid_body.joints) {
      for (RigidBody* end : {link->first, link->second}) {
        if (end->root->is_pushable()) add(*end);
      }
    }
  }
}

void PhysicsState::wake_around(const Object& object) {
  contact_cache.reactivate(object.id);
  for (RigidBody* other : broad_phase.movable_near(object, speculative_margin)) {
    other->proxy.stale = true;
    other->proxy.fixed.clear();
    const double distance = glm::distance(other->point(), object.motion.position - Position{});
    const bool is_affected = other->responds() || object.filter.trigger || other->object->filter.trigger;
    if (is_affected && other->coast == nullptr && distance <= influence_of(*other) + object.bounding_radius())
      wake(*other);
  }
}

void PhysicsState::move_by(RigidBody& mover, const glm::dvec3& meters) {
  Object& object = *mover.object;
  const glm::dvec3 end = glm::abs(mover.point() + meters);
  if (!(std::max({end.x, end.y, end.z}) < max_coordinate)) {
    object.motion.velocity = glm::dvec3(0.0);
    return;
  }
  world.objects.move(object, object.frame, moved_by(object.motion.position, meters, mover.remainder));
  mover.moved += meters;
}

void PhysicsState::set_motion(RigidBody& mover, Frame frame, const Motion& motion) {
  world.objects.move(*mover.object, frame, motion.position);
  mover.object->motion = motion;
}

}  // namespace stillpoint::engine::physics
