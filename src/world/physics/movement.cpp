#include "world/physics/character_controller.h"
#include "world/physics/ground_contacts.h"
#include "world/physics/integrator.h"
#include "world/physics/links.h"
#include "world/physics/time_step.h"

namespace stillpoint::engine::physics {
namespace {

/// Contacts were found for the velocities before the solver. If the solver has deflected a rigid body, this stops its
/// travel at the first object in the new direction, which it then collides with in the next step.
void clip_travel(PhysicsState& state, RigidBody& rigid_body, double seconds) {
  const double allowed = rigid_body.core.inner_radius() / 2;
  if (!rigid_body.is_pushable() || glm::distance(rigid_body.travel, rigid_body.predicted_travel) < allowed) return;
  state.broad_phase.update(rigid_body, rigid_body.travel);
  state.broad_phase.find_nearby(rigid_body);
  NarrowPhase& narrow_phase = state.narrow_phase;
  for (RigidBody* other : rigid_body.nearby) {
    if (other->object->filter.trigger || other->depth > rigid_body.depth) continue;
    narrow_phase.start(rigid_body, seconds);
    if (narrow_phase.add(*other)) narrow_phase.limit_travel(allowed);
  }
}

void move(PhysicsState& state, const Ephemeris& ephemeris, RigidBody& rigid_body, double seconds) {
  Motion& motion = rigid_body.motion();
  const bool flies = rigid_body.is(Mobility::flyer);
  glm::dvec3 moved = rigid_body.position_correction;
  glm::dvec3 left = rigid_body.travel + rigid_body.flight_correction;
  double fraction = 1.0;
  // The way of a rigid body that no contact has deflected was swept when its contacts were found.
  const bool sweeps = rigid_body.is_pushable() && rigid_body.frame().spinning &&
                      (flies || rigid_body.on_ground || rigid_body.travel != rigid_body.predicted_travel);
  // A flyer slides along the ground. Any other rigid body stops at the impact, which the next step's solver resolves.
  for (int round = flies ? 4 : 1; round > 0; --round) {
    const auto stop =
        sweeps && needs_sweep(rigid_body, left)
            ? sweep_against_ground(state.colliders[rigid_body.frame().body], rigid_body, moved, left, flies ? 1.0 : 0.6)
            : std::nullopt;
    fraction = stop ? std::max(stop->distance - (flies ? flyer_standoff : 0.0), 0.0) / glm::length(left) : 1.0;
    moved += left * fraction;
    if (!stop) break;
    left = (left - stop->normal * glm::dot(left, stop->normal)) * (1.0 - fraction);
  }
  if (!rigid_body.supported) motion.velocity -= rigid_body.acceleration * (seconds * (1.0 - fraction));
  const glm::dquat before = motion.rotation;
  integrate_rotation(ephemeris, rigid_body, rigid_body.is(Mobility::dynamic) ? seconds * fraction : seconds);
  motion.velocity = clamp_length(motion.velocity, Object::max_speed);
  motion.spin = clamp_length(motion.spin, Object::max_spin);
  if (rigid_body.rotation_correction != glm::dvec3(0.0))
    motion.rotation = rotation_by(rigid_body.rotation_correction) * motion.rotation;
  rigid_body.turned = motion.rotation * glm::conjugate(before);
  state.move_by(rigid_body, moved + (before * rigid_body.center - rigid_body.center_offset()));
}

/// Returns how far the point under a standing walker has moved in this step, beyond what the walker allowed for.
glm::dvec3 support_error(PhysicsState& state, const RigidBody& walker, double seconds) {
  const RigidBody* const support = walker.support ? state.rigid_bodies.find(walker.support) : nullptr;
  if (support == nullptr || !support->root->awake) return glm::dvec3(0.0);
  const RigidBody& carrier = *support->root;
  const glm::dvec3 arm = carrier.offset_to(walker) + carrier.moved;
  return carrier.moved + (carrier.turned * arm - arm) - walker.support_velocity * seconds;
}

void move_walkers(PhysicsState& state, WorldTime until, double seconds) {
  struct Before {
    RigidBody* walker;
    bool standing;
    glm::dvec3 velocity;
  };
  std::vector<Before> befores;
  for (RigidBody* rigid_body : state.awake) {
    if (!rigid_body->is(Mobility::walker)) continue;
    const bool standing = rigid_body->ground_state == Footing::standing;
    rigid_body->travel += rigid_body->position_correction +
                          (standing ? support_error(state, *rigid_body, seconds) : rigid_body->flight_correction);
    befores.push_back({rigid_body, standing, rigid_body->motion().velocity});
    if (rigid_body->ground_state == Footing::none) rigid_body->support = {};
    if (!rigid_body->low) rigid_body->ground_state = Footing::none;
  }
  const auto is_on_terrain = [](const RigidBody& rigid_body) {
    return rigid_body.is(Mobility::walker) && rigid_body.low;
  };
  for (const auto& [body, walkers] : group_by_body(state.awake, is_on_terrain))
    follow_ground(state.world.bodies[body].ground, walkers);
  for (const auto& [walker, standing, velocity] : befores) {
    state.move_by(*walker, walker->travel);
    const glm::dvec3 up = walker->up();
    if (const double rise = step_onto_objects(*walker, standing); rise != 0.0) state.move_by(*walker, up * rise);
    if (!walker->children.empty()) carry_children(state, *walker, false);
    if (walker->ground_state == Footing::none) continue;
    const Object& object = *walker->object;
    const double impulse = glm::dot(object.motion.velocity - velocity, up) * object.mass;
    state.contact_cache.record(
        {true, until, object.id, walker->support, object.frame, object.motion.position, up, std::max(impulse, 0.0)});
    RigidBody* const support = walker->support ? state.rigid_bodies.find(walker->support) : nullptr;
    const bool shifts_weight = !standing || object.control.velocity != glm::dvec3(0.0);
    if (support != nullptr && shifts_weight && support->responds() && support->depth == walker->depth)
      state.wake(*support);
  }
}

}  // namespace

void move_rigid_bodies(PhysicsState& state, WorldTime until, double seconds) {
  const Ephemeris ephemeris = state.world.ephemeris();
  // The second pass handles rigid bodies that run into one that the first pass stopped.
  for (int round = 0; round < 2; ++round) {
    for (RigidBody* rigid_body : state.awake) clip_travel(state, *rigid_body, seconds);
  }
  for (RigidBody* rigid_body : state.awake) {
    if (rigid_body->is(Mobility::walker) || rigid_body->is_attached()) continue;
    move(state, ephemeris, *rigid_body, seconds);
    carry_children(state, *rigid_body, false);
  }
  move_walkers(state, until, seconds);
  depenetrate_from_ground(state, state.awake);
}

}  // namespace stillpoint::engine::physics
