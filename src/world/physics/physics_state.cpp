#include "world/physics/physics_state.h"

namespace stillpoint::engine::physics {
namespace {

/// Objects stop this many meters from their frame's origin, just inside the range of `Position`.
constexpr double max_coordinate = 1.4e14;

}  // namespace

PhysicsState::PhysicsState(World& own) : world(own) {
  for (const Body& body : own.bodies) colliders.emplace_back(body.ground);
}

std::vector<RigidBody*> PhysicsState::neighbors(const Object& object, double distance) {
  std::vector<RigidBody*> found;
  const double radius = object.bounding_radius() + distance;
  world.objects.for_each_overlapping(object.frame, object.motion.position, radius, [&](const ObjectId& id) {
    if (object.collides_with(world.objects.at(id))) found.push_back(&rigid_body(id));
  });
  sort_by_id(found);
  return found;
}

std::vector<RigidBody*> PhysicsState::neighbors(const RigidBody& rigid_body, double distance) {
  const Object& object = *rigid_body.object;
  std::vector<RigidBody*> found = neighbors(object, distance);
  for (const std::shared_ptr<ScatterCollider>& scatter : rigid_body.scatter_colliders) {
    const glm::dvec3 offset = object.motion.position - scatter->object.motion.position;
    if (scatter->object.signed_distance(offset).distance <= object.bounding_radius() + distance)
      found.push_back(&scatter->rigid_body);
  }
  return found;
}

void PhysicsState::wake(RigidBody& sleeper) {
  contact_cache.reactivate(sleeper.id());
  if (sleeper.awake || sleeper.is(Mobility::fixed)) return;
  sleeper.awake = true;
  sleeper.sleep_time = 0.0;
  awake.push_back(&sleeper);
}

void PhysicsState::move_by(RigidBody& mover, const glm::dvec3& meters) {
  Object& object = *mover.object;
  const glm::dvec3 end = glm::abs(mover.point() + meters);
  if (!(std::max({end.x, end.y, end.z}) < max_coordinate)) {
    object.motion.velocity = glm::dvec3(0.0);
    return;
  }
  world.objects.move(object, object.frame, moved_by(object.motion.position, meters, mover.remainder));
}

}  // namespace stillpoint::engine::physics
