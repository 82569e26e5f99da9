#include "world/physics/rigid_body.h"

namespace stillpoint::engine::physics {
namespace {

/// Returns the principal moments of inertia, per kilogram, of a uniform box, sphere or capsule.
glm::dvec3 unit_inertia(const RoundedBox& solid) {
  const glm::dvec3 squared = solid.half_size * solid.half_size;
  if (solid.radius == 0.0) return glm::dvec3(squared.y + squared.z, squared.x + squared.z, squared.x + squared.y) / 3.0;
  const double radius = solid.radius;
  const double half = solid.half_size.z;
  const double ends = 2.0 * radius / (2.0 * radius + 3.0 * half);
  const double across =
      glm::mix(radius * radius / 4 + half * half / 3, 0.4 * radius * radius + half * (half + 0.75 * radius), ends);
  return {across, across, radius * radius * glm::mix(0.5, 0.4, ends)};
}

}  // namespace

RigidBody::RigidBody(Object& own) : object(&own), solid(own.shape.solid()) {
  if (own.is_pushable()) inverse_mass = 1.0 / own.mass;
  if (is(Mobility::dynamic)) inertia = unit_inertia(solid) * own.mass;
  if (is(Mobility::walker) && !own.frame.spinning) support_velocity = own.motion.velocity;
}

glm::dvec3 RigidBody::offset_to(const RigidBody& other) const {
  return (other.motion().position - motion().position) + (other.remainder - remainder) +
         (other.object->center_offset() - object->center_offset());
}

glm::dvec3 RigidBody::apply_inverse_inertia(const glm::dvec3& angular_impulse) const {
  if (inertia.x == 0.0) return glm::dvec3(0.0);
  return motion().rotation * ((glm::conjugate(motion().rotation) * angular_impulse) / inertia);
}

void RigidBody::apply_impulse(const glm::dvec3& impulse, const glm::dvec3& arm) const {
  motion().velocity += impulse * inverse_mass;
  motion().spin += apply_inverse_inertia(glm::cross(arm, impulse));
}

}  // namespace stillpoint::engine::physics
