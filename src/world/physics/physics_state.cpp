#include "world/physics/physics_state.h"

#include <algorithm>

namespace stillpoint::engine::physics {
namespace {

constexpr double edge_of_space = 1.4e14;

}  // namespace

PhysicsState::PhysicsState(World& own) : world(own) {
  for (const Body& body : own.bodies) colliders.emplace_back(body.ground, collider_tolerance);
}

std::vector<RigidBody*> PhysicsState::near(const Object& object, double distance) {
  std::vector<RigidBody*> found;
  world.objects.for_each_reaching(object.frame, object.motion.position, object.reach() + distance,
                                  [&](const ObjectId& id) {
                                    if (id != object.id && object.meets(world.objects.at(id)))
                                      found.push_back(&actor(id));
                                  });
  std::ranges::sort(found, [](const RigidBody* a, const RigidBody* b) { return a->object->id < b->object->id; });
  return found;
}

std::vector<RigidBody*> PhysicsState::near(const RigidBody& actor, double distance) {
  const Object& object = *actor.object;
  std::vector<RigidBody*> found = near(object, distance);
  for (const std::shared_ptr<Prop>& prop : actor.props) {
    const SurfaceDistance gap = prop->object.gap(object.motion.position - prop->object.motion.position);
    if (gap.distance <= object.reach() + distance) found.push_back(&prop->actor);
  }
  return found;
}

void PhysicsState::wake(RigidBody& sleeper) {
  log.rouse(sleeper.object->id);
  if (sleeper.awake || sleeper.is(Mobility::fixed)) return;
  sleeper.awake = true;
  sleeper.still_seconds = 0.0;
  awake.push_back(&sleeper);
}

void PhysicsState::move_by(RigidBody& mover, const glm::dvec3& meters) {
  Object& object = *mover.object;
  const glm::dvec3 end = glm::abs(mover.point() + meters);
  if (!(std::max({end.x, end.y, end.z}) < edge_of_space)) {
    object.motion.velocity = glm::dvec3(0.0);
    return;
  }
  world.objects.move(object, object.frame, moved_by(object.motion.position, meters, mover.remainder));
}

}  // namespace stillpoint::engine::physics
