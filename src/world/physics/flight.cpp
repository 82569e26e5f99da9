#include "world/physics/flight.h"

#include <algorithm>

namespace stillpoint::engine::physics {

void fly(const Ephemeris& ephemeris, RigidBody& actor, double seconds) {
  const Object& object = *actor.object;
  Motion& motion = actor.motion();
  const glm::dquat axes = object.thrust.own_axes ? motion.rotation : no_rotation;
  const glm::dvec3 thrust = no_longer_than(axes * object.thrust.force * actor.inverse_mass, Object::max_speed);
  motion.spin = no_longer_than(motion.spin + actor.spin_from(axes * object.thrust.torque * seconds), Object::max_spin);

  const glm::dvec3 point = actor.point();
  const glm::dvec3 velocity = motion.velocity;
  const auto after = [&](double time, const glm::dvec3& mean_change, const glm::dvec3& change) {
    return ephemeris.acceleration(object.frame, point + (velocity + mean_change) * time, velocity + change * time) +
           thrust;
  };
  const double half = seconds / 2;
  const glm::dvec3 first = after(0.0, {}, {});
  if (actor.anchored) {
    // It will not gain the speed of a fall, so it must not feel that speed's Coriolis term.
    actor.acceleration = first;
    motion.velocity += first * seconds;
    actor.curve = first * (-half * seconds);
    return;
  }
  const glm::dvec3 second = after(half, {}, first);
  const glm::dvec3 third = after(half, first * half, second);
  const glm::dvec3 fourth = after(seconds, second * half, third);
  actor.acceleration = (first + 2.0 * (second + third) + fourth) / 6.0;
  motion.velocity += actor.acceleration * seconds;
  actor.curve = ((first + second + third) / 6.0 - actor.acceleration) * (seconds * seconds);
}

void rotate(const Ephemeris& ephemeris, RigidBody& actor, double seconds) {
  Motion& motion = actor.motion();
  if (!actor.is(Mobility::dynamic)) {
    motion.rotation = glm::normalize(rotation_by(motion.spin * seconds) * motion.rotation);
    return;
  }
  const Frame frame = actor.object->frame;
  const glm::dvec3 frame_spin = frame.spinning ? ephemeris.bodies[frame.body].frame.spin() : glm::dvec3(0.0);
  const glm::dquat start = motion.rotation;
  glm::dvec3 spin = motion.spin + frame_spin;
  const glm::dvec3 momentum = start * (actor.inertia * (glm::conjugate(start) * spin));
  const auto spin_at = [&](const glm::dquat& rotation) {
    return rotation * ((glm::conjugate(rotation) * momentum) / actor.inertia);
  };

  const bool even = actor.object->shape.form == Form::sphere;
  const int parts = even ? 1 : static_cast<int>(std::min(1.0 + glm::length(spin) * seconds * 20.0, 32.0));
  glm::dquat rotation = start;
  for (int part = 0; part < parts; ++part) {
    // The implicit midpoint rule, by three rounds of substitution.
    for (int round = 0; round < 3 && !even; ++round)
      spin = spin_at(rotation_by(spin * (seconds / parts / 2)) * rotation);
    rotation = rotation_by(spin * (seconds / parts)) * rotation;
  }
  const glm::dquat frame_turn = rotation_by(-frame_spin * seconds);
  motion.spin = frame_turn * spin_at(rotation) - frame_spin;
  motion.rotation = glm::normalize(frame_turn * rotation);
}

void head_for_goal(RigidBody& actor, double seconds) {
  if (!actor.goal) return;
  Motion& motion = actor.motion();
  RigidBody::Goal& goal = *actor.goal;
  if (goal.seconds < 0.0) {
    motion.velocity = motion.spin = glm::dvec3(0.0);
    actor.goal.reset();
    return;
  }
  // Steps are whole microseconds, so the last may be a little short of what is left.
  const bool last = goal.seconds < seconds + 1e-5;
  const double left = last ? seconds : goal.seconds;
  motion.velocity = no_longer_than(((goal.position - motion.position) - actor.remainder) / left, Object::max_speed);
  motion.spin = turn_of(goal.rotation * glm::conjugate(motion.rotation)) / left;
  goal.seconds = last ? -1.0 : left - seconds;
}

glm::dvec3 up_of(const Ephemeris& ephemeris, const RigidBody& actor) {
  const Frame frame = actor.object->frame;
  if (!frame.spinning) return actor.motion().rotation * glm::dvec3(0.0, 0.0, 1.0);
  const Shape& shape = ephemeris.bodies[frame.body].ground.shape();
  return shape.up(shape.locate(actor.point()).site);
}

}  // namespace stillpoint::engine::physics
