#include "world/physics/rigid_body.h"

#include <algorithm>

#include "world/collision/bullet_vectors.h"
#include "world/physics/constraints.h"
#include "world/scene/mass_properties.h"

namespace stillpoint::engine::physics {

std::pair<glm::dvec3, glm::dquat> principal_axes(const glm::dmat3& inertia) {
  btMatrix3x3 tensor(to_bullet(inertia[0]), to_bullet(inertia[1]), to_bullet(inertia[2]));
  btMatrix3x3 axes;
  tensor.diagonalize(axes, 1e-12, 20);
  btQuaternion rotation;
  axes.getRotation(rotation);
  return {{tensor[0][0], tensor[1][1], tensor[2][2]}, from_bullet(rotation)};
}

RigidBody::RigidBody(Object& own) : object(&own) {
  measure();
  if (is(Mobility::walker) && !own.frame.spinning) support_velocity = own.motion.velocity;
}

void RigidBody::measure() {
  const ColliderShape& shape = object->shape;
  reach = object->bounding_radius();
  core = shape.geometry ? Convex() : shape.convex().moved(object->shape_offset());
  if (shape.geometry && !shape.geometry->pieces.empty())
    core = *std::ranges::max_element(shape.geometry->pieces, {}, &Convex::inner_radius);
  tires.resize(object->wheels.size());
  inverse_mass = volume = 0.0;
  center = inertia = glm::dvec3(0.0);
  if (!object->is_pushable()) return;
  const MassProperties properties = mass_properties(*object);
  inverse_mass = 1.0 / object->mass;
  center = properties.center;
  volume = properties.volume;
  if (is(Mobility::dynamic)) std::tie(inertia, own_from_principal) = principal_axes(properties.inertia);
}

bool RigidBody::collides_with(const RigidBody& other) const {
  if (root == other.root || !object->collides_with(*other.object)) return false;
  const auto excludes = [&](const JointLink* link) {
    return (link->first == &other || link->second == &other) && link->joint().settings.collide == false;
  };
  return std::ranges::none_of(joints, excludes);
}

void RigidBody::forget_surroundings() {
  surface_point.reset();
  for (Tire& tire : tires) tire.surface_point.reset();
  ground_free_sphere = {};
  scatter_region.radius = -1.0;
  water_point.reset();
  gentle_area = {};
}

double RigidBody::known_distance() const {
  double distance = object->bounding_radius();
  for (const terrain::Area& area : {ground_free_sphere, gentle_area}) {
    if (area.radius > 0.0) distance = std::max(distance, glm::distance(area.center, point()) + area.radius);
  }
  if (scatter_region.radius < 0.0) return distance;
  return std::max(distance,
                  glm::distance(scatter_region.ray.origin, point()) + scatter_region.ray.range + scatter_region.radius);
}

glm::dvec3 RigidBody::apply_inverse_inertia(const glm::dvec3& angular_impulse) const {
  if (inertia.x == 0.0) return glm::dvec3(0.0);
  const glm::dquat axes = motion().rotation * own_from_principal;
  return axes * ((glm::conjugate(axes) * angular_impulse) / inertia);
}

double RigidBody::inverse_mass_at(const glm::dvec3& arm, const glm::dvec3& direction) const {
  const glm::dvec3 lever = glm::cross(arm, direction);
  return inverse_mass + glm::dot(lever, apply_inverse_inertia(lever));
}

void RigidBody::apply_impulse(const glm::dvec3& impulse, const glm::dvec3& arm) const {
  motion().velocity += impulse * inverse_mass;
  motion().spin += apply_inverse_inertia(glm::cross(arm, impulse));
}

}  // namespace stillpoint::engine::physics
