#include "world/physics/integrator.h"

#include <algorithm>

namespace stillpoint::engine::physics {

void integrate_velocity(const Ephemeris& ephemeris, RigidBody& rigid_body, double seconds) {
  const Object& object = *rigid_body.object;
  Motion& motion = rigid_body.motion();
  const glm::dquat axes = object.thrust.own_axes ? motion.rotation : no_rotation;
  glm::dvec3 thrust =
      clamp_length((axes * object.thrust.force + rigid_body.force) * rigid_body.inverse_mass, Object::max_speed);
  if (rigid_body.parent != nullptr) thrust -= rigid_body.parent->up() * rigid_body.parent->object->gravity;
  if (const glm::dvec3 torque = axes * object.thrust.torque + rigid_body.torque; torque != glm::dvec3(0.0))
    motion.spin = clamp_length(motion.spin + rigid_body.apply_inverse_inertia(torque * seconds), Object::max_spin);

  const glm::dvec3 point = rigid_body.point() + rigid_body.center_offset();
  const glm::dvec3 velocity = motion.velocity;
  const auto acceleration_at = [&](double time, const glm::dvec3& mean_change, const glm::dvec3& change) {
    return ephemeris.acceleration(object.frame, point + (velocity + mean_change) * time, velocity + change * time) +
           thrust;
  };
  const double half = seconds / 2;
  const glm::dvec3 first = acceleration_at(0.0, {}, {});
  if (rigid_body.supported && rigid_body.parent == nullptr) {
    // A supported object will not gain the speed of a fall, so it must not feel that speed's Coriolis acceleration.
    rigid_body.acceleration = first;
    motion.velocity += first * seconds;
    rigid_body.flight_correction = first * (-half * seconds);
    return;
  }
  const glm::dvec3 second = acceleration_at(half, {}, first);
  const glm::dvec3 third = acceleration_at(half, first * half, second);
  const glm::dvec3 fourth = acceleration_at(seconds, second * half, third);
  rigid_body.acceleration = (first + 2.0 * (second + third) + fourth) / 6.0;
  motion.velocity += rigid_body.acceleration * seconds;
  rigid_body.flight_correction = ((first + second + third) / 6.0 - rigid_body.acceleration) * (seconds * seconds);
}

void integrate_rotation(const Ephemeris& ephemeris, RigidBody& rigid_body, double seconds) {
  Motion& motion = rigid_body.motion();
  if (!rigid_body.is(Mobility::dynamic)) {
    motion.rotation = glm::normalize(rotation_by(motion.spin * seconds) * motion.rotation);
    return;
  }
  const Frame frame = rigid_body.frame();
  const glm::dvec3 frame_spin = frame.spinning ? ephemeris.bodies[frame.body].frame.spin() : glm::dvec3(0.0);
  const glm::dquat start = motion.rotation * rigid_body.own_from_principal;
  glm::dvec3 spin = motion.spin + frame_spin;
  const glm::dvec3 momentum = start * (rigid_body.inertia * (glm::conjugate(start) * spin));
  const auto spin_at = [&](const glm::dquat& rotation) {
    return rotation * ((glm::conjugate(rotation) * momentum) / rigid_body.inertia);
  };

  const bool isotropic = rigid_body.object->shape.form == Form::sphere;
  const int substeps = isotropic ? 1 : static_cast<int>(std::min(1.0 + glm::length(spin) * seconds * 20.0, 32.0));
  glm::dquat rotation = start;
  for (int substep = 0; substep < substeps; ++substep) {
    // This solves the implicit midpoint rule by three fixed-point iterations.
    for (int round = 0; round < 3 && !isotropic; ++round)
      spin = spin_at(rotation_by(spin * (seconds / substeps / 2)) * rotation);
    rotation = rotation_by(spin * (seconds / substeps)) * rotation;
  }
  const glm::dquat frame_turn = rotation_by(-frame_spin * seconds);
  motion.spin = frame_turn * spin_at(rotation) - frame_spin;
  motion.rotation = glm::normalize(frame_turn * rotation * glm::conjugate(rigid_body.own_from_principal));
}

void steer_to_target(RigidBody& rigid_body, double seconds) {
  if (!rigid_body.target) return;
  Motion& motion = rigid_body.motion();
  RigidBody::KinematicTarget& target = *rigid_body.target;
  if (target.seconds < 0.0) {
    motion.velocity = motion.spin = glm::dvec3(0.0);
    rigid_body.target.reset();
    return;
  }
  // Steps are whole microseconds, so the last step may be slightly shorter than the time left.
  const bool last = target.seconds < seconds + 1e-5;
  const double left = last ? seconds : target.seconds;
  motion.velocity =
      clamp_length(((target.position - motion.position) - rigid_body.remainder) / left, Object::max_speed);
  motion.spin = rotation_vector(target.rotation * glm::conjugate(motion.rotation)) / left;
  target.seconds = last ? -1.0 : left - seconds;
}

glm::dvec3 up_of(const Ephemeris& ephemeris, const RigidBody& rigid_body) {
  const Frame frame = rigid_body.frame();
  if (!frame.spinning) return rigid_body.up();
  const Shape& shape = ephemeris.bodies[frame.body].ground.shape();
  return shape.up(shape.locate(rigid_body.point()).site);
}

}  // namespace stillpoint::engine::physics
