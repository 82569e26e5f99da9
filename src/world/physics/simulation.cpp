#include "world/physics/simulation.h"

#include <algorithm>
#include <utility>

#include "base/checks.h"
#include "base/errors.h"
#include "base/interrupts.h"
#include "base/space/trigonometry.h"
#include "world/physics/integrator.h"
#include "world/physics/time_step.h"

namespace stillpoint::engine {

using physics::RigidBody;

namespace {

constexpr double max_force = 1e24;
/// If `guide` finds no pushable object within this many meters, it does not look again until the object has moved that
/// far or a second has passed.
constexpr double clear_meters = 4.0;

}  // namespace

Simulation::Simulation(World& world, int rate)
    : state_(world), rate_(static_cast<int>(check_range("the step rate", rate, 10, 10000))), start_(world.time) {
  for (const auto& [id, object] : world.objects.all()) {
    if (object.mobility != Mobility::fixed) activate(state_.rigid_body(id));
  }
}

void Simulation::activate(RigidBody& rigid_body) {
  state_.wake(rigid_body);
  rigid_body.sleep_time = 0.0;
  if (rigid_body.is(Mobility::walker)) {
    const glm::dvec3 up = physics::up_of(state_.world.ephemeris(), rigid_body);
    rigid_body.motion().rotation = rotation_between(rigid_body.up(), up) * rigid_body.motion().rotation;
  }
  physics::depenetrate_from_ground(state_, std::array{&rigid_body});
}

void Simulation::wake_around(const Object& object) {
  state_.contact_cache.reactivate(object.id);
  for (RigidBody* other : state_.neighbors(object, physics::speculative_margin)) {
    if (other->is_pushable()) state_.wake(*other);
  }
}

ObjectId Simulation::add(Object object) {
  check_object(object, state_.world.bodies.size());
  const Object& added = state_.world.objects.add(std::move(object));
  if (added.mobility != Mobility::fixed && !added.network.ghost) activate(state_.rigid_body(added.id));
  if (!added.is_pushable()) wake_around(added);
  return added.id;
}

void Simulation::drop_rigid_body(const ObjectId& id) {
  const auto found = state_.rigid_bodies.find(id);
  if (found == state_.rigid_bodies.end()) return;
  if (found->second.awake) std::erase(state_.awake, &found->second);
  state_.rigid_bodies.erase(found);
}

void Simulation::remove(const ObjectId& id) {
  // `id` may refer to the object's own member, so it is copied.
  const ObjectId removed = id;
  wake_around(state_.world.objects.at(removed));
  drop_rigid_body(removed);
  state_.world.objects.remove(removed);
}

void Simulation::set_ghost(const ObjectId& id, bool ghost) {
  if (std::exchange(state_.world.objects.at(id).network.ghost, ghost) == ghost) return;
  drop_rigid_body(id);
  if (!ghost) activate(state_.rigid_body(id));
}

void Simulation::place(const ObjectId& id, Frame frame, Motion motion) {
  RigidBody& rigid_body = state_.rigid_body(id);
  Object& object = *rigid_body.object;
  check_frame(frame, state_.world.bodies.size());
  check_motion(motion, object.mobility);
  wake_around(object);
  const bool same_place = frame == object.frame && motion.position == object.motion.position;
  if (!same_place || glm::dot(motion.velocity - object.motion.velocity, rigid_body.up()) > 0.01)
    rigid_body.ground_state = Footing::none;
  if (!same_place) {
    rigid_body.remainder = glm::dvec3(0.0);
    rigid_body.support_velocity = frame.spinning ? glm::dvec3(0.0) : motion.velocity;
    rigid_body.support = {};
    rigid_body.ground_free_sphere = {};
    rigid_body.scatter_region.radius = -1.0;
    rigid_body.beyond_rim.reset();
  }
  rigid_body.target.reset();
  state_.world.objects.move(object, frame, motion.position);
  object.motion = motion;
  activate(rigid_body);
  wake_around(object);
}

RigidBody& Simulation::rigid_body_of_type(const ObjectId& id, std::initializer_list<Mobility> allowed,
                                          std::string_view needed) {
  RigidBody& rigid_body = state_.rigid_body(id);
  if (std::ranges::find(allowed, rigid_body.object->mobility) == allowed.end()) {
    throw_error("object {} is {}: this is only for {}", text_of(id),
                mobility_names.at(static_cast<int>(rigid_body.object->mobility)), needed);
  }
  return rigid_body;
}

void Simulation::move_to(const ObjectId& id, const Position& position, const glm::dquat& rotation, double seconds) {
  RigidBody& rigid_body = rigid_body_of_type(id, {Mobility::kinematic}, "a kinematic object");
  check_length("the way there", position - rigid_body.motion().position, 1e13);
  rigid_body.target = {position, check_rotation("the rotation", rotation), check_range("the time", seconds, 0.0, 1e9)};
  state_.wake(rigid_body);
}

void Simulation::guide(const ObjectId& id, Frame frame, const Motion& motion, double seconds) {
  Objects& objects = state_.world.objects;
  RigidBody& rigid_body = state_.rigid_body(id);
  Object& object = *rigid_body.object;
  if (!rigid_body.is(Mobility::kinematic)) return place(id, frame, motion);
  check_frame(frame, state_.world.bodies.size());
  const double length = glm::distance(motion.position - Position{}, object.motion.position - Position{});
  // A longer move is a teleport, because gliding would fling whatever lies between.
  const bool glides =
      frame == object.frame && seconds > 0.0 && length < 2.0 * object.bounding_radius() + 100.0 * seconds;
  const auto pushable_within = [&](double distance) {
    bool found = false;
    const double radius = object.bounding_radius() + distance + physics::speculative_margin;
    objects.for_each_overlapping(frame, object.motion.position, radius, [&](const ObjectId& other) {
      found = found || (objects.at(other).is_pushable() && object.collides_with(objects.at(other)));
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
  if (std::exchange(rigid_body.awake, false)) std::erase(state_.awake, &rigid_body);
  objects.move(object, frame, motion.position);
  object.motion = motion;
}

void Simulation::set_control(const ObjectId& id, const Control& control) {
  RigidBody& rigid_body = rigid_body_of_type(id, {Mobility::walker, Mobility::flyer}, "a walker or a flyer");
  Control& own = rigid_body.object->control;
  check_length("the velocity", control.velocity, Object::max_speed);
  check_range("the rate of turn", control.turn / radians_per_degree, -1e5, 1e5);
  // A jump is kept until a step uses it, because a host may set the control several times between steps.
  own = {control.velocity, control.turn, std::max(own.jump, check_range("the jump's speed", control.jump, 0.0, 1e4))};
  if (own.velocity != glm::dvec3(0.0) || own.turn != 0.0 || own.jump != 0.0) state_.wake(rigid_body);
}

void Simulation::set_thrust(const ObjectId& id, const Thrust& thrust) {
  RigidBody& rigid_body = rigid_body_of_type(id, {Mobility::dynamic}, "a dynamic object");
  check_length("the force", thrust.force, max_force);
  check_length("the torque", thrust.torque, max_force);
  Thrust& own = rigid_body.object->thrust;
  if (own.force == thrust.force && own.torque == thrust.torque && own.own_axes == thrust.own_axes) return;
  own = thrust;
  rigid_body.sleep_time = 0.0;
  state_.wake(rigid_body);
}

void Simulation::apply_impulse(const ObjectId& id, const glm::dvec3& impulse, const glm::dvec3& arm,
                               const glm::dvec3& angular_impulse) {
  RigidBody& rigid_body = rigid_body_of_type(id, {Mobility::dynamic, Mobility::walker}, "a dynamic object or a walker");
  check_length("the impulse", impulse, max_force);
  check_length("the offset", arm, ColliderShape::max_size);
  check_length("the angular impulse", angular_impulse, max_force);
  Motion& motion = rigid_body.motion();
  rigid_body.apply_impulse(impulse, arm);
  motion.velocity = physics::clamp_length(motion.velocity, Object::max_speed);
  motion.spin =
      physics::clamp_length(motion.spin + rigid_body.apply_inverse_inertia(angular_impulse), Object::max_spin);
  if (glm::dot(impulse * rigid_body.inverse_mass, rigid_body.up()) > 0.01) rigid_body.ground_state = Footing::none;
  rigid_body.sleep_time = 0.0;
  state_.wake(rigid_body);
}

void Simulation::take_step() {
  // Collider tiles are dropped between a quarter and half a second after their last use.
  if (steps_ % (rate_ / 4) == 0) {
    for (Collider& collider : state_.colliders) collider.drop_idle();
  }
  physics::apply_ground_edits(state_);
  ++steps_;
  physics::take_step(state_, start_ + WorldTime(steps_ / rate_ * 1000000 + steps_ % rate_ * 1000000 / rate_));
}

void Simulation::step() {
  state_.contact_cache.events.clear();
  take_step();
}

void Simulation::set_time(WorldTime time) {
  start_ += time - state_.world.time;
  state_.world.time = time;
}

int Simulation::advance(double seconds) {
  pending_steps_ += check_range("the time to advance by", seconds, 0.0, max_advance) * rate_;
  // The tolerance lets a sixtieth of a second count as one step even if it was rounded down.
  const auto steps = static_cast<int>(pending_steps_ + 1e-3);
  pending_steps_ -= steps;
  state_.contact_cache.events.clear();
  for (int step = 0; step < steps; ++step) {
    check_interrupt();
    take_step();
  }
  return steps;
}

bool Simulation::is_asleep(const ObjectId& id) const {
  const auto found = state_.rigid_bodies.find(id);
  return found == state_.rigid_bodies.end() || !found->second.awake;
}

Footing Simulation::ground_state(const ObjectId& id) const {
  const auto found = state_.rigid_bodies.find(id);
  return found == state_.rigid_bodies.end() ? Footing::none : found->second.ground_state;
}

std::optional<RigidBody::KinematicTarget> Simulation::target_of(const ObjectId& id) const {
  const auto found = state_.rigid_bodies.find(id);
  return found == state_.rigid_bodies.end() ? std::nullopt : found->second.target;
}

std::size_t Simulation::collider_tiles() const {
  std::size_t tiles = 0;
  for (const Collider& collider : state_.colliders) tiles += collider.size();
  return tiles;
}

}  // namespace stillpoint::engine
