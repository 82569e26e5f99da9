#include "world/physics/character_controller.h"

#include <algorithm>
#include <utility>

#include "base/space/trigonometry.h"
#include "world/physics/ground_friction.h"
#include "world/physics/integrator.h"

namespace stillpoint::engine::physics {
namespace {

/// The fraction of its acceleration that a walker has in the air.
constexpr double air_control = 0.2;
/// A walker swims once this share of its height is under water, and floats with this share under.
constexpr double swim_depth = 0.7;
constexpr double float_depth = 0.78;
/// A swimmer has this share of the speed that its input asks for, and takes this many seconds to reach it.
constexpr double swim_speed_share = 0.5;
constexpr double swim_seconds = 0.35;
/// A swimmer with no input comes up at this many meters per second at most.
constexpr double rise_speed = 0.6;
/// A walker that floats in space pitches and rolls at this many radians per second at full input.
constexpr double tumble_rate = 60.0 * radians_per_degree;

/// Returns whether a walker can stand on an obstacle, which it touches at `point`, measured from its feet.
bool is_walkable(const RigidBody& walker, const Obstacle& obstacle, const glm::dvec3& point, const glm::dvec3& normal) {
  const Object& own = *walker.object;
  const RigidBody* const other = obstacle.owner;
  const glm::dvec3 up = walker.up();
  const double min_cosine = sin_cos(own.walker_settings.max_slope).cos;
  if (other != nullptr && other->root->object->mobility > Mobility::dynamic) return false;
  if (glm::dot(normal, up) >= min_cosine) return true;
  if (other != nullptr && other->root->is_pushable() && other->root->object->mass < own.mass) return false;

  // An edge is walkable if the top just beyond it is low enough and level enough.
  const glm::dvec3 inward = glm::normalize(up * glm::dot(normal, up) - normal + 1e-12);
  const double above = own.walker_settings.step_height + 0.005 - glm::dot(point, up);
  if (above <= 0.0) return false;
  const glm::dvec3 start = point + inward * 0.01 + up * above;
  const double range = above + speculative_margin;
  std::optional<SweepHit> top;
  const auto probe = [&](const Convex& piece) {
    // The probe has a radius, so that its normal on a triangle points toward it.
    const std::optional<SweepHit> hit = piece.sweep(start, -up, top ? top->distance : range, 1e-4);
    if (hit) top = hit;
  };
  if (other != nullptr) {
    other->object->for_each_convex(walker.offset_to(*other), start, up * -range, 1e-4, probe);
  } else {
    for (const ScatterCollider& scatter : walker.scatter_colliders) {
      if (scatter.id == obstacle.id) probe(scatter.piece.moved(-walker.point()));
    }
  }
  return top && top->distance > 0.0 && glm::dot(top->normal, up) >= min_cosine;
}

bool floats_in_space(const RigidBody& walker, const RigidBody* support) {
  if (walker.parent != nullptr || walker.low) return false;
  const bool on_structure =
      walker.ground_state == Footing::standing && support != nullptr && !support->root->is_pushable();
  return !walker.frame().spinning || !on_structure;
}

void swim(RigidBody& walker, const Fluids& fluids, double jump, double seconds) {
  const Object& object = *walker.object;
  Motion& motion = walker.motion();
  const glm::dvec3 wish = object.control.velocity * swim_speed_share;
  const double below_surface = fluids.depth - float_depth * object.shape.height;
  // The rate toward the surface is low enough for the approach to be critically damped.
  const double rise =
      wish.z < 0.0 ? wish.z : std::min(below_surface / (4.0 * swim_seconds), std::max(wish.z, rise_speed));
  const glm::dvec3 desired = fluids.current + motion.rotation * glm::dvec3(wish.x, wish.y, rise);
  // Water stops a fast dive within a few lengths of the body.
  const double rate =
      1.0 / swim_seconds + std::max(glm::distance(motion.velocity, desired) - 3.0, 0.0) / object.shape.height;
  motion.velocity = glm::mix(motion.velocity, desired, rate * seconds / (1.0 + rate * seconds));
  if (jump > 0.0 && below_surface < 0.1 * object.shape.height)
    motion.velocity += fluids.up * (jump - glm::dot(motion.velocity, fluids.up));
  motion.velocity += walker.force * walker.inverse_mass * seconds;
  walker.support_velocity = fluids.current;
  walker.ground_state = Footing::none;
  walker.submerged = std::min(fluids.depth / object.shape.height, 1.0);
}

/// In the air, an input adds speed in its own direction, up to the speed that it asks for. It never brakes.
void steer_in_air(RigidBody& walker, double seconds) {
  const Object& object = *walker.object;
  const glm::dvec3 wish = object.motion.rotation * glm::dvec3(glm::dvec2(object.control.velocity), 0.0);
  const double speed = glm::length(wish);
  if (speed == 0.0) return;
  const double lacking = speed - glm::dot(object.motion.velocity - walker.support_velocity, wish / speed);
  walker.motion().velocity +=
      wish / speed * std::clamp(lacking, 0.0, object.walker_settings.acceleration * air_control * seconds);
}

}  // namespace

glm::dvec3 upright_of(const Ephemeris& ephemeris, const RigidBody& walker, const RigidBody* support) {
  if (walker.parent != nullptr) return walker.parent->up();
  return floats_in_space(walker, support) ? walker.up() : up_of(ephemeris, walker);
}

void steer_walker(const Ephemeris& ephemeris, RigidBody& walker, RigidBody* support, double seconds) {
  Object& object = *walker.object;
  Motion& motion = object.motion;
  const bool floats = floats_in_space(walker, support);
  const glm::dvec3 up = walker.low && walker.parent == nullptr ? walker.zenith : upright_of(ephemeris, walker, support);
  const bool standing = walker.ground_state == Footing::standing;
  // A passenger in the air turns with its parent too.
  const RigidBody* const carrier = standing && support != nullptr ? support : walker.parent;
  double turn = -object.control.turn;
  if (standing && carrier == nullptr) walker.support_velocity = glm::dvec3(0.0);
  if (carrier != nullptr) {
    const Motion& moving = carrier->root->motion();
    const glm::dvec3 arm = carrier->arm_to(carrier->offset_to(walker));
    // The velocity follows the chord, because the tangent would slowly move the walker outward on a turning platform.
    const glm::dvec3 velocity = moving.velocity + (rotation_by(moving.spin * seconds) * arm - arm) / seconds;
    // A passenger's feet hold whatever the acceleration.
    if (standing && walker.parent != nullptr) motion.velocity += velocity - walker.support_velocity;
    walker.support_velocity = velocity;
    turn += glm::dot(moving.spin, up);
  }
  // The heading is parallel-transported and never refers to north, so a pole is like any other place.
  if (glm::distance(walker.up(), up) > 1e-7) motion.rotation = rotation_between(walker.up(), up) * motion.rotation;
  if (turn != 0.0) motion.rotation = rotation_by(up * (turn * seconds)) * motion.rotation;
  if (floats && !standing)
    motion.rotation *=
        rotation_by(glm::dvec3(object.control.pitch, object.control.roll, 0.0) * (tumble_rate * seconds));
  motion.rotation = glm::normalize(motion.rotation);
  motion.spin = glm::dvec3(0.0);

  const double jump = std::exchange(object.control.jump, 0.0);
  walker.force += motion.rotation * object.control.jet * (object.walker_settings.jetpack * object.mass);
  walker.submerged = 0.0;
  const Fluids fluids(ephemeris, walker);
  if (fluids.depth > swim_depth * object.shape.height) return swim(walker, fluids, jump, seconds);
  if (standing) {
    const double weight = walker.parent != nullptr ? walker.parent->object->gravity : 0.0;
    const bool matters = support != nullptr || walker.force != glm::dvec3(0.0);
    const double gravity =
        walker.low && matters ? -glm::dot(ephemeris.acceleration(object.frame, walker.point(), {}), up) : 0.0;
    const glm::dvec3 error = walker.support_velocity +
                             motion.rotation * glm::dvec3(glm::dvec2(object.control.velocity), 0.0) - motion.velocity;
    const glm::dvec3 vertical = up * glm::dot(error, up);
    const glm::dvec3 push = walker.force * walker.inverse_mass;
    const bool lifts_off = jump > 0.0 || glm::dot(push, up) > std::max(weight + gravity, 0.0);
    const glm::dvec3 shove = lifts_off ? glm::dvec3(0.0) : (push - up * glm::dot(push, up)) * seconds;
    double traction = object.walker_settings.acceleration;
    // Feet slip on a material that is slicker than the built-in ones, and the more so the slicker it is.
    if (support == nullptr && walker.low) {
      const double grip = std::min(ground_friction_factor(ephemeris.bodies[object.frame.body].ground, walker), 1.0);
      traction *= grip * std::sqrt(grip);
    }
    motion.velocity += vertical + up * jump + shove + clamp_length(error - vertical - shove, traction * seconds);
    if (support != nullptr && support->root->awake && support->root->is_pushable() && support->depth == walker.depth)
      support->root->apply_impulse(up * (-(weight + gravity) * object.mass * seconds),
                                   support->arm_to(support->offset_to(walker)));
    if (!lifts_off) return;
    walker.ground_state = Footing::none;
    // The support's velocity is that at the end of the step, and the walker is about to be accelerated too.
    if (support != nullptr) motion.velocity -= support->root->acceleration * seconds;
  } else if (walker.ground_state == Footing::none && !floats) {
    steer_in_air(walker, seconds);
  }
  integrate_velocity(ephemeris, walker, seconds);
  apply_fluids(ephemeris, walker, fluids, seconds);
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

bool steps_onto(const RigidBody& walker, const Obstacle& obstacle, const glm::dvec3& point, const glm::dvec3& normal) {
  return walker.ground_state == Footing::standing && glm::dot(normal, walker.up()) > -1e-6 &&
         is_walkable(walker, obstacle, point, normal);
}

void make_walls_upright(const RigidBody& walker, const RigidBody* other, std::vector<ContactPoint>& contacts) {
  if (!walker.is(Mobility::walker) || walker.ground_state != Footing::standing) return;
  const glm::dvec3 up = walker.up();
  const bool gives_way = other != nullptr && other->responds() && other->depth >= walker.depth;
  std::erase_if(contacts, [&](ContactPoint& contact) {
    const double upward = glm::dot(contact.normal, up);
    const double level = std::sqrt(std::max(1.0 - upward * upward, 0.0));
    if (level <= 0.2) return !gives_way;
    contact.normal = (contact.normal - up * upward) / level;
    contact.separation /= level;
    return false;
  });
}

double step_onto_objects(RigidBody& walker, bool was_standing) {
  walker.support = {};
  if (walker.nearby.empty() && walker.scatter_colliders.empty()) return 0.0;
  const Object& own = *walker.object;
  const glm::dvec3 up = walker.up();
  const double step = std::max(own.walker_settings.step_height, speculative_margin);
  const double radius = own.shape.radius;
  // A walker that is on the ground can only step up. One that stood on an object may also step down.
  const double drop = walker.ground_state != Footing::none ? 0.0 : was_standing ? step : 0.002;
  double rise = -drop;
  const glm::dvec3 center = up * (radius + step);
  for_each_nearby_piece(
      walker, center, up * -(step + drop), radius, [&](const Convex& piece, const Obstacle& obstacle) {
        const std::optional<SweepHit> hit = piece.sweep(center, -up, step - rise, radius);
        if (!hit || hit->distance == 0.0) return;
        const glm::dvec3 point = center - up * hit->distance - hit->normal * radius;
        if (!is_walkable(walker, obstacle, point, hit->normal)) return;
        const RigidBody* const other = obstacle.owner;
        const glm::dvec3 under =
            other != nullptr ? other->root->velocity_at(other->arm_to(other->offset_to(walker))) : glm::dvec3(0.0);
        const bool leaves = glm::dot(own.motion.velocity - under, hit->normal) > (own.control.jet.z > 0.0 ? 0.0 : 0.2);
        if (!was_standing && leaves) return;
        rise = step - hit->distance;
        walker.support = obstacle.id;
        if (!was_standing) walker.support_velocity = under;
      });
  if (!walker.support) return 0.0;
  walker.ground_state = Footing::standing;
  return rise;
}

}  // namespace stillpoint::engine::physics
