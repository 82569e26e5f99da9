#include "world/physics/simulation.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/checks.h"
#include "base/space/trigonometry.h"
#include "stillpoint/error.h"
#include "world/physics/burial.h"
#include "world/physics/flight.h"

namespace stillpoint::engine {

using physics::RigidBody;

namespace {

constexpr double max_force = 1e24;
/// A guided object that has nothing to push within this does not look again for so far, or for a second.
constexpr double clear_meters = 4.0;

}  // namespace

Simulation::Simulation(World& world, int rate)
    : stage_(world), rate_(static_cast<int>(check_range("the step rate", rate, 10, 10000))), start_(world.time) {
  for (const auto& [id, object] : world.objects.all()) {
    if (object.mobility != Mobility::fixed) admit(stage_.actor(id));
  }
}

void Simulation::admit(RigidBody& actor) {
  stage_.wake(actor);
  actor.still_seconds = 0.0;
  if (actor.is(Mobility::walker)) {
    glm::dquat& rotation = actor.motion().rotation;
    rotation = rotation_between(rotation * glm::dvec3(0.0, 0.0, 1.0), physics::up_of(stage_.world.ephemeris(), actor)) *
               rotation;
  }
  physics::lift_buried(stage_, std::array{&actor});
}

void Simulation::wake_around(const Object& object) {
  stage_.log.rouse(object.id);
  for (RigidBody* other : stage_.near(object, physics::skin)) {
    if (other->object->yields()) stage_.wake(*other);
  }
}

ObjectId Simulation::add(Object object) {
  check_object(object, stage_.world.bodies.size());
  const Object& added = stage_.world.objects.add(std::move(object));
  if (added.mobility != Mobility::fixed && !added.network.ghost) admit(stage_.actor(added.id));
  if (!added.yields()) wake_around(added);
  return added.id;
}

void Simulation::forget(const ObjectId& id) {
  const auto found = stage_.actors.find(id);
  if (found == stage_.actors.end()) return;
  if (found->second.awake) std::erase(stage_.awake, &found->second);
  stage_.actors.erase(found);
}

void Simulation::remove(const ObjectId& id) {
  const ObjectId removed = id;
  wake_around(stage_.world.objects.at(removed));
  forget(removed);
  stage_.world.objects.remove(removed);
}

void Simulation::set_ghost(const ObjectId& id, bool ghost) {
  if (std::exchange(stage_.world.objects.at(id).network.ghost, ghost) == ghost) return;
  forget(id);
  if (!ghost) admit(stage_.actor(id));
}

void Simulation::place(const ObjectId& id, Frame frame, Motion motion) {
  RigidBody& actor = stage_.actor(id);
  Object& object = *actor.object;
  check_frame(frame, stage_.world.bodies.size());
  check_motion(motion, object.mobility);
  wake_around(object);
  const bool same_place = frame == object.frame && motion.position == object.motion.position;
  const glm::dvec3 up = object.motion.rotation * glm::dvec3(0.0, 0.0, 1.0);
  if (!same_place || glm::dot(motion.velocity - object.motion.velocity, up) > 0.01) actor.footing = Footing::none;
  if (!same_place) {
    actor.remainder = glm::dvec3(0.0);
    actor.carried = frame.spinning ? glm::dvec3(0.0) : motion.velocity;
    actor.support = {};
    actor.open_air = {};
    actor.stocked.radius = -1.0;
    actor.off_plane.reset();
  }
  actor.goal.reset();
  stage_.world.objects.move(object, frame, motion.position);
  object.motion = motion;
  admit(actor);
  wake_around(object);
}

RigidBody& Simulation::actor_that_is(const ObjectId& id, std::initializer_list<Mobility> allowed,
                                     std::string_view needed) {
  RigidBody& actor = stage_.actor(id);
  if (std::ranges::find(allowed, actor.object->mobility) == allowed.end()) {
    throw Error(fmt::format("object {} is {}: this is only for {}", text_of(id),
                            mobility_names.at(static_cast<int>(actor.object->mobility)), needed));
  }
  return actor;
}

void Simulation::move_to(const ObjectId& id, const Position& position, const glm::dquat& rotation, double seconds) {
  RigidBody& actor = actor_that_is(id, {Mobility::kinematic}, "a kinematic object");
  check_length("the way there", position - actor.motion().position, 1e13);
  actor.goal = {position, check_rotation("the rotation", rotation), check_range("the time", seconds, 0.0, 1e9)};
  stage_.wake(actor);
}

void Simulation::guide(const ObjectId& id, Frame frame, const Motion& motion, double seconds) {
  Objects& objects = stage_.world.objects;
  RigidBody& actor = stage_.actor(id);
  Object& object = *actor.object;
  if (!actor.is(Mobility::kinematic)) return place(id, frame, motion);
  check_frame(frame, stage_.world.bodies.size());
  const double way = glm::distance(motion.position - Position{}, object.motion.position - Position{});
  // A longer way is a jump, which would fling whatever lies between.
  const bool glides = frame == object.frame && seconds > 0.0 && way < 2.0 * object.reach() + 100.0 * seconds;
  const auto yielder_within = [&](double distance) {
    bool found = false;
    objects.for_each_reaching(
        frame, object.motion.position, object.reach() + distance + physics::skin, [&](const ObjectId& other) {
          found = found || (other != id && objects.at(other).yields() && object.meets(objects.at(other)));
        });
    return found;
  };
  // What comes meanwhile is awake, and finds this one by itself.
  actor.clear_way = glides ? actor.clear_way - way - clear_meters * seconds : 0.0;
  if (glides && actor.clear_way <= 0.0 && !yielder_within(way + clear_meters)) actor.clear_way = clear_meters;
  const bool pushes = glides && actor.clear_way <= 0.0 && yielder_within(way);
  if (pushes) return move_to(id, motion.position, motion.rotation, seconds);
  actor.goal.reset();
  actor.remainder = glm::dvec3(0.0);
  if (std::exchange(actor.awake, false)) std::erase(stage_.awake, &actor);
  objects.move(object, frame, motion.position);
  object.motion = motion;
}

void Simulation::set_control(const ObjectId& id, const Control& control) {
  RigidBody& actor = actor_that_is(id, {Mobility::walker, Mobility::flyer}, "a walker or a flyer");
  Control& own = actor.object->control;
  check_length("the velocity", control.velocity, Object::max_speed);
  check_range("the rate of turn", control.turn / radians_per_degree, -1e5, 1e5);
  // A host may draw several frames to a step, and only the first of them has the key's press.
  own = {control.velocity, control.turn, std::max(own.jump, check_range("the jump's speed", control.jump, 0.0, 1e4))};
  if (own.velocity != glm::dvec3(0.0) || own.turn != 0.0 || own.jump != 0.0) stage_.wake(actor);
}

void Simulation::set_thrust(const ObjectId& id, const Thrust& thrust) {
  RigidBody& actor = actor_that_is(id, {Mobility::dynamic}, "a dynamic object");
  check_length("the force", thrust.force, max_force);
  check_length("the torque", thrust.torque, max_force);
  Thrust& own = actor.object->thrust;
  if (own.force == thrust.force && own.torque == thrust.torque && own.own_axes == thrust.own_axes) return;
  own = thrust;
  actor.still_seconds = 0.0;
  stage_.wake(actor);
}

void Simulation::apply_impulse(const ObjectId& id, const glm::dvec3& impulse, const glm::dvec3& arm,
                               const glm::dvec3& angular_impulse) {
  RigidBody& actor = actor_that_is(id, {Mobility::dynamic, Mobility::walker}, "a dynamic object or a walker");
  check_length("the impulse", impulse, max_force);
  check_length("the offset", arm, ColliderShape::max_size);
  check_length("the angular impulse", angular_impulse, max_force);
  Motion& motion = actor.motion();
  actor.apply(impulse, arm);
  motion.velocity = physics::no_longer_than(motion.velocity, Object::max_speed);
  motion.spin = physics::no_longer_than(motion.spin + actor.spin_from(angular_impulse), Object::max_spin);
  if (glm::dot(impulse * actor.inverse_mass, motion.rotation * glm::dvec3(0.0, 0.0, 1.0)) > 0.01)
    actor.footing = Footing::none;
  actor.still_seconds = 0.0;
  stage_.wake(actor);
}

WorldTime Simulation::time_after(std::int64_t steps) const {
  return start_ + WorldTime(steps / rate_ * 1000000 + steps % rate_ * 1000000 / rate_);
}

void Simulation::take_step() {
  // Tiles last from a quarter to half a second after they were last needed.
  if (steps_ % (rate_ / 4) == 0) {
    for (Collider& collider : stage_.colliders) collider.drop_idle();
  }
  physics::follow_edits(stage_);
  physics::take_step(stage_, time_after(++steps_));
}

void Simulation::step() {
  stage_.log.events.clear();
  take_step();
}

void Simulation::set_time(WorldTime time) {
  start_ += time - stage_.world.time;
  stage_.world.time = time;
}

int Simulation::advance(double seconds) {
  owed_steps_ += check_range("the time to advance by", seconds, 0.0, max_advance) * rate_;
  // A float's sixtieth of a second is a little short of one.
  const auto steps = static_cast<int>(owed_steps_ + 1e-3);
  owed_steps_ -= steps;
  stage_.log.events.clear();
  for (int step = 0; step < steps; ++step) take_step();
  return steps;
}

bool Simulation::is_asleep(const ObjectId& id) const {
  const auto found = stage_.actors.find(id);
  return found == stage_.actors.end() || !found->second.awake;
}

Footing Simulation::footing(const ObjectId& id) const {
  const auto found = stage_.actors.find(id);
  return found == stage_.actors.end() ? Footing::none : found->second.footing;
}

std::size_t Simulation::collider_tiles() const {
  std::size_t tiles = 0;
  for (const Collider& collider : stage_.colliders) tiles += collider.size();
  return tiles;
}

}  // namespace stillpoint::engine
