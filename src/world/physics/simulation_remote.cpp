// The functions of `Simulation` for objects whose motion comes from another machine or another thread.

#include <algorithm>
#include <utility>

#include "base/checks.h"
#include "base/errors.h"
#include "base/interrupts.h"
#include "base/scoped_flag.h"
#include "base/space/trigonometry.h"
#include "world/physics/character_controller.h"
#include "world/physics/links.h"
#include "world/physics/simulation.h"
#include "world/physics/time_step.h"

namespace stillpoint::engine {

using physics::RigidBody;

namespace {

/// If `guide` finds no pushable object within this many meters, it does not look again until the object has moved that
/// far or a second has passed.
constexpr double clear_meters = 4.0;

}  // namespace

void Simulation::set_role(const ObjectId& id, bool NetworkRole::* role, bool value) {
  Object& object = state_.world.objects.at(id);
  if (object.network.*role == value) return;
  leave(object);
  state_.rigid_bodies.erase(id);
  object.network.*role = value;
  enter(object);
}

std::pair<glm::dvec3, glm::dvec3> Simulation::take_deferred_impulse(const ObjectId& id) {
  return std::exchange(state_.rigid_bodies.at(id).deferred_impulse, {glm::dvec3(0.0), glm::dvec3(0.0)});
}

void Simulation::shift(const ObjectId& id, const Motion& motion) {
  RigidBody& rigid_body = state_.rigid_bodies.at(id);
  rigid_body.support_velocity += motion.velocity - rigid_body.motion().velocity;
  rigid_body.target.reset();
  state_.wake(rigid_body);
  state_.set_motion(rigid_body, rigid_body.frame(), motion);
  physics::carry_children(state_, rigid_body, false);
}

void Simulation::guide(const ObjectId& id, Frame frame, const Motion& motion, double seconds) {
  Objects& objects = state_.world.objects;
  RigidBody& rigid_body = state_.rigid_bodies.at(id);
  Object& object = *rigid_body.object;
  if (!rigid_body.is(Mobility::kinematic) || rigid_body.is_attached()) return place(id, frame, motion);
  check_frame(frame, state_.world.bodies.size());
  const double length = glm::distance(motion.position - Position{}, object.motion.position - Position{});
  // A longer move is a teleport, because gliding would fling whatever lies between.
  const bool glides = frame == object.frame && seconds > 0.0 &&
                      length < 2.0 * object.bounding_radius() + (100.0 + 2.0 * glm::length(motion.velocity)) * seconds;
  const auto pushable_within = [&](double distance) {
    bool found = false;
    const double radius = rigid_body.reach + distance + physics::speculative_margin;
    objects.for_each_overlapping(frame, object.motion.position, radius, [&](const ObjectId& other_id) {
      const Object& other = objects.at(other_id);
      found = found || ((other.is_pushable() || other.filter.trigger) && object.collides_with(other));
    });
    return found;
  };
  // An object that approaches in the meantime is awake, and finds this one by its own search.
  rigid_body.clear_distance = glides ? rigid_body.clear_distance - length - clear_meters * seconds : 0.0;
  if (glides && rigid_body.clear_distance <= 0.0 && !pushable_within(length + clear_meters))
    rigid_body.clear_distance = clear_meters;
  const bool pushes = glides && rigid_body.clear_distance <= 0.0 && pushable_within(length);
  if (pushes) return move_to(id, motion.position, motion.rotation, seconds);
  rigid_body.target.reset();
  rigid_body.remainder = glm::dvec3(0.0);
  rigid_body.moved = glm::dvec3(0.0);
  rigid_body.turned = no_rotation;
  state_.set_motion(rigid_body, frame, motion);
  state_.broad_phase.update(rigid_body, {});
  state_.rails.note_obstacle(object);
  physics::carry_children(state_, rigid_body, false);
  if (std::exchange(rigid_body.awake, false)) std::erase(state_.awake, &rigid_body);
  // If it has left a trigger or a sleeping object, the next step must see that.
  if (state_.contact_cache.reactivate(id) && !glides) move_to(id, motion.position, motion.rotation, 0.0);
}

}  // namespace stillpoint::engine
