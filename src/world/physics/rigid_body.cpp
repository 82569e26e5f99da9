#include "world/physics/rigid_body.h"

namespace stillpoint::engine::physics {
namespace {

/// Of a uniform solid, for each kilogram.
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
  if (own.yields()) inverse_mass = 1.0 / own.mass;
  if (is(Mobility::dynamic)) inertia = unit_inertia(solid) * own.mass;
  if (is(Mobility::walker) && !own.frame.spinning) carried = own.motion.velocity;
}

glm::dvec3 RigidBody::offset_to(const RigidBody& other) const {
  return (other.motion().position - motion().position) + (other.remainder - remainder) +
         (other.object->lift() - object->lift());
}

glm::dvec3 RigidBody::spin_from(const glm::dvec3& angular_impulse) const {
  if (inertia.x == 0.0) return glm::dvec3(0.0);
  return motion().rotation * ((glm::conjugate(motion().rotation) * angular_impulse) / inertia);
}

void RigidBody::apply(const glm::dvec3& impulse, const glm::dvec3& arm) const {
  motion().velocity += impulse * inverse_mass;
  motion().spin += spin_from(glm::cross(arm, impulse));
}

}  // namespace stillpoint::engine::physics
