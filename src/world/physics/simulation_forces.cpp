// The functions of `Simulation` that give objects inputs, forces and masses.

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

constexpr double max_force = 1e24;

}  // namespace

void Simulation::set_control(const ObjectId& id, const Control& control) {
  RigidBody& rigid_body = state_.rigid_bodies.at(id);
  if (!rigid_body.object->is_controlled())
    rigid_body_of_type(id, {Mobility::walker, Mobility::flyer},
                       "a walker or a flyer, or a vehicle with wheels, wings, engines or a torque");
  check_control(control);
  check_range("the rate of turn", control.turn / radians_per_degree, -1e5, 1e5);
  Control& own = rigid_body.object->control;
  Control next = control;
  // A jump is kept until a step uses it, because a host may set the control several times between steps.
  next.jump = std::max(own.jump, control.jump);
  if (std::exchange(own, next) == next) return;
  rigid_body.sleep_time = 0.0;
  state_.wake(rigid_body);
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

void Simulation::apply_impulse(const ObjectId& id, const glm::dvec3& impulse, const glm::dvec3& offset,
                               const glm::dvec3& angular_impulse) {
  RigidBody& rigid_body = rigid_body_of_type(id, {Mobility::dynamic, Mobility::walker}, "a dynamic object or a walker");
  check_length("the impulse", impulse, max_force);
  check_length("the offset", offset, ColliderShape::max_size);
  check_length("the angular impulse", angular_impulse, max_force);
  if (rigid_body.object->network.deferred) {
    rigid_body.deferred_impulse.first += impulse;
    rigid_body.deferred_impulse.second += angular_impulse + glm::cross(offset, impulse);
    return;
  }
  state_.wake(rigid_body);
  rigid_body.sleep_time = rigid_body.free_time = 0.0;
  Motion& motion = rigid_body.motion();
  rigid_body.apply_impulse(impulse, rigid_body.arm_to(offset));
  motion.velocity = physics::clamp_length(motion.velocity, Object::max_speed);
  motion.spin =
      physics::clamp_length(motion.spin + rigid_body.apply_inverse_inertia(angular_impulse), Object::max_spin);
  if (glm::dot(impulse * rigid_body.inverse_mass, rigid_body.up()) > 0.01) rigid_body.ground_state = Footing::none;
}

void Simulation::apply_force(const ObjectId& id, const glm::dvec3& force, const glm::dvec3& offset,
                             const glm::dvec3& torque) {
  RigidBody& rigid_body = rigid_body_of_type(id, {Mobility::dynamic, Mobility::walker}, "a dynamic object or a walker");
  check_length("the force", force, max_force);
  check_length("the offset", offset, ColliderShape::max_size);
  check_length("the torque", torque, max_force);
  if (force == glm::dvec3(0.0) && torque == glm::dvec3(0.0)) return;
  if (rigid_body.object->network.deferred)
    return apply_impulse(id, force / static_cast<double>(rate_), offset, torque / static_cast<double>(rate_));
  state_.wake(rigid_body);
  rigid_body.sleep_time = rigid_body.free_time = 0.0;
  rigid_body.force += force;
  rigid_body.torque += torque + glm::cross(rigid_body.arm_to(offset), force);
}

void Simulation::set_mass(const ObjectId& id, double mass, double fuel) {
  RigidBody& rigid_body =
      rigid_body_of_type(id, {Mobility::dynamic, Mobility::walker, Mobility::flyer}, "an object that has a mass");
  check_mass(mass, fuel);
  state_.wake(rigid_body);
  const glm::dvec3 center = rigid_body.center_offset();
  rigid_body.object->mass = mass;
  rigid_body.object->fuel = fuel;
  rigid_body.measure();
  rigid_body.motion().velocity = rigid_body.velocity_at(rigid_body.center_offset() - center);
  rigid_body.sleep_time = 0.0;
  state_.world.objects.notify_changed(*rigid_body.object);
}

}  // namespace stillpoint::engine
