#include "base/space/frame.h"

#include "base/space/trigonometry.h"

namespace stillpoint::engine {
namespace {

Motion rotated(const glm::dmat3& rotation, const Motion& motion) {
  return {Position{} + rotation * (motion.position - Position{}),
          glm::normalize(glm::quat_cast(rotation) * motion.rotation), rotation * motion.velocity,
          rotation * motion.spin};
}

/// Adds the velocities that come from being carried by a frame with the angular velocity `spin`.
Motion with_frame_spin(const glm::dvec3& spin, Motion motion) {
  motion.velocity += glm::cross(spin, motion.position - Position{});
  motion.spin += spin;
  return motion;
}

}  // namespace

glm::dvec3 BodyFrame::spin() const { return {0.0, 0.0, day == WorldTime::zero() ? 0.0 : 2.0 * pi / seconds_of(day)}; }

glm::dmat3 BodyFrame::inertial_from_spinning(WorldTime time) const {
  return about_x(tilt) * about_z(day == WorldTime::zero() ? 0.0 : phase_of(time, day));
}

Motion BodyFrame::to_inertial(const Motion& motion, WorldTime time) const {
  return rotated(inertial_from_spinning(time), with_frame_spin(spin(), motion));
}

Motion BodyFrame::to_spinning(const Motion& motion, WorldTime time) const {
  return with_frame_spin(-spin(), rotated(glm::transpose(inertial_from_spinning(time)), motion));
}

Motion BodyFrame::center(WorldTime time) const {
  if (!orbit) return {origin};
  const Orbit::State state = orbit->at(time);
  return {.position = Position{} + state.offset, .velocity = state.velocity};
}

Motion BodyFrame::to_parent(const Motion& motion, WorldTime time) const {
  const Motion own = center(time);
  return {placed_at(own.position, motion.position), motion.rotation, motion.velocity + own.velocity, motion.spin};
}

Motion BodyFrame::from_parent(const Motion& motion, WorldTime time) const {
  const Motion own = center(time);
  return {relative_to(own.position, motion.position), motion.rotation, motion.velocity - own.velocity, motion.spin};
}

}  // namespace stillpoint::engine
