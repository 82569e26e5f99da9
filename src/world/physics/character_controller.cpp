#include "world/physics/character_controller.h"

#include <algorithm>
#include <utility>

#include "base/space/trigonometry.h"
#include "world/physics/integrator.h"

namespace stillpoint::engine::physics {
namespace {

/// The fraction of its acceleration that a walker has in the air.
constexpr double air_control = 0.2;

/// Returns whether a walker can stand on another object, which it touches at `point`, measured from its feet.
bool is_walkable(const RigidBody& walker, const Object& other, const glm::dvec3& point, const glm::dvec3& normal) {
  const Object& own = *walker.object;
  const glm::dvec3 up = walker.up();
  const double min_cosine = sin_cos(own.walker_settings.max_slope).cos;
  if (other.mobility > Mobility::dynamic) return false;
  if (glm::dot(normal, up) >= min_cosine) return true;
  if (other.is_pushable() && other.mass < own.mass) return false;

  // An edge is walkable if the top just beyond it is low enough and level enough.
  const glm::dvec3 inward = glm::normalize(up * glm::dot(normal, up) - normal + 1e-12);
  const double above = own.walker_settings.step_height + 0.005 - glm::dot(point, up);
  const glm::dvec3 start = (own.motion.position - other.motion.position) + point + inward * 0.01 + up * above;
  if (above <= 0.0) return false;
  const std::optional<SweepHit> top = first_contact(
      -up, above + speculative_margin, [&](double down) { return other.signed_distance(start - up * down); });
  return top && top->distance > 0.0 && glm::dot(top->normal, up) >= min_cosine;
}

}  // namespace

void steer_walker(const Ephemeris& ephemeris, RigidBody& walker, const Object* support, double seconds) {
  Object& object = *walker.object;
  Motion& motion = object.motion;
  const glm::dvec3 up = up_of(ephemeris, walker);
  const bool standing = walker.ground_state == Footing::standing;
  double turn = -object.control.turn;
  if (standing) walker.support_velocity = glm::dvec3(0.0);
  if (standing && support != nullptr) {
    const glm::dvec3 arm = motion.position - support->motion.position;
    // The velocity follows the chord, because the tangent would slowly move the walker outward on a turning platform.
    walker.support_velocity =
        support->motion.velocity + (rotation_by(support->motion.spin * seconds) * arm - arm) / seconds;
    turn += glm::dot(support->motion.spin, up);
  }
  // The heading is parallel-transported and never refers to north, so a pole is like any other place.
  motion.rotation =
      glm::normalize(rotation_by(up * (turn * seconds)) * rotation_between(walker.up(), up) * motion.rotation);
  motion.spin = glm::dvec3(0.0);

  const glm::dvec3 desired_velocity =
      walker.support_velocity + motion.rotation * glm::dvec3(glm::dvec2(object.control.velocity), 0.0);
  const glm::dvec3 velocity_error = desired_velocity - motion.velocity;
  const bool airborne = walker.ground_state == Footing::none && object.frame.spinning;
  const double traction = standing ? 1.0 : airborne ? air_control : 0.0;
  motion.velocity += clamp_length(velocity_error - up * glm::dot(velocity_error, up),
                                  object.walker_settings.acceleration * traction * seconds);
  const double jump = std::exchange(object.control.jump, 0.0);
  if (standing) motion.velocity += up * (glm::dot(velocity_error, up) + jump);
  if (standing && jump > 0.0) walker.ground_state = Footing::none;
  if (walker.ground_state != Footing::standing) integrate_velocity(ephemeris, walker, seconds);
}

void steer_flyer(const Ephemeris& ephemeris, RigidBody& flyer, double seconds) {
  Motion& motion = flyer.motion();
  const Control& control = flyer.object->control;
  motion.rotation = glm::normalize(rotation_by(up_of(ephemeris, flyer) * (-control.turn * seconds)) * motion.rotation);
  motion.velocity = motion.rotation * control.velocity;
  motion.spin = glm::dvec3(0.0);
  if (!flyer.frame().spinning) return;
  // To keep level flight level, the flyer turns with the curvature of the body and moves along the chord.
  const Shape& shape = ephemeris.bodies[flyer.frame().body].ground.shape();
  glm::dvec3 turn(0.0);
  for (int round = 0; round < 2; ++round) {
    const Site there = shape.locate(flyer.point() + rotation_by(turn / 2.0) * motion.velocity * seconds).site;
    turn = rotation_vector(rotation_between(up_of(ephemeris, flyer), shape.up(there)));
  }
  motion.spin = clamp_length(turn / seconds, Object::max_spin);
  motion.velocity = rotation_by(turn / 2.0) * motion.velocity;
}

void adjust_walker_contacts(const RigidBody& walker, const RigidBody& other, bool walker_is_first,
                            std::vector<ContactPoint>& contacts) {
  if (!walker.is(Mobility::walker) || walker.ground_state != Footing::standing) return;
  const glm::dvec3 up = walker.up();
  std::vector<ContactPoint> walls;
  for (ContactPoint contact : contacts) {
    const glm::dvec3 normal = walker_is_first ? contact.normal : -contact.normal;
    const double upward = glm::dot(normal, up);
    // `point` is where the two will touch, relative to the present position of the feet.
    const glm::dvec3 on_walker =
        -normal * walker.solid.radius + up * (upward > 0.0 ? walker.solid.radius : walker.object->shape.height);
    const glm::dvec3 arm = walker_is_first ? contact.arm : contact.other_arm;
    const glm::dvec3 point =
        (contact.swept ? on_walker : walker.object->center_offset() + arm) - normal * contact.separation;
    if (upward > 0.0 && is_walkable(walker, *other.object, point, normal)) continue;
    const double level = std::sqrt(std::max(1.0 - upward * upward, 0.0));
    if (level > 0.2) {
      contact.normal = (contact.normal - up * glm::dot(contact.normal, up)) / level;
      contact.separation /= level;
    } else if (!other.is_pushable()) {
      continue;
    }
    walls.push_back(contact);
  }
  contacts = std::move(walls);
}

double step_onto_objects(const Objects& objects, RigidBody& walker, bool was_standing) {
  const Object& own = *walker.object;
  const glm::dvec3 up = walker.up();
  const double step = std::max(own.walker_settings.step_height, speculative_margin);
  const double radius = walker.solid.radius;
  // A walker that is on the ground can only step up. One that stood on an object may also step down.
  const double drop = walker.ground_state != Footing::none ? 0.0 : was_standing ? step : 0.002;
  double rise = -drop;
  walker.support = {};
  const auto try_support = [&](const Object& other) {
    const glm::dvec3 center = (own.motion.position - other.motion.position) + walker.remainder + up * (radius + step);
    const std::optional<SweepHit> hit =
        first_contact(-up, step - rise, [&](double down) { return other.signed_distance(center - up * down, radius); });
    if (!hit || hit->distance == 0.0) return;
    const glm::dvec3 point = up * (radius + step - hit->distance) - hit->normal * radius;
    if (!is_walkable(walker, other, point, hit->normal)) return;
    if (!was_standing && glm::dot(own.motion.velocity - other.motion.velocity, hit->normal) > 0.2) return;
    rise = step - hit->distance;
    walker.support = other.id;
  };
  objects.for_each_overlapping(own.frame, own.motion.position, step + 2.0 * radius, [&](const ObjectId& id) {
    if (own.collides_with(objects.at(id))) try_support(objects.at(id));
  });
  for (const std::shared_ptr<ScatterCollider>& scatter : walker.scatter_colliders) try_support(scatter->object);
  if (!walker.support) return 0.0;
  walker.ground_state = Footing::standing;
  return rise;
}

}  // namespace stillpoint::engine::physics
