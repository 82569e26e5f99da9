// Depenetration from the ground. The contact solver resolves shallow overlaps. These functions handle deep ones, such
// as an object that is placed underground or is covered by an edit.

#include <algorithm>

#include "world/physics/ground_contacts.h"
#include "world/physics/links.h"
#include "world/physics/time_step.h"

namespace stillpoint::engine::physics {
namespace {

/// Returns the point whose height is tested: a walker's feet, or the center of any other rigid body's core.
glm::dvec3 probe_of(const RigidBody& rigid_body) {
  return rigid_body.is(Mobility::walker) ? rigid_body.point() : rigid_body.point() + rigid_body.core_offset();
}

/// Returns the distance from a rigid body's probe down to its lowest point. A wheel counts as it stands under a load.
double depth_of(const RigidBody& rigid_body, const glm::dvec3& up) {
  if (rigid_body.is(Mobility::walker)) return 0.0;
  const Object& object = *rigid_body.object;
  double depth = -HUGE_VAL;
  object.for_each_convex({}, {}, {}, HUGE_VAL,
                         [&](const Convex& piece) { depth = std::max(depth, piece.extent(-up)); });
  for (std::size_t k = 0; k < object.wheels.size(); ++k) {
    const Wheel& wheel = object.vehicle->wheels[k];
    depth = std::max(
        depth, wheel.radius - wheel.travel / 3 - glm::dot(object.motion.rotation * vector_of(wheel.position), up));
  }
  return depth + glm::dot(rigid_body.core_offset(), up);
}

/// Depenetrates one rigid body, whose probe is `above` meters over the ground.
void depenetrate(PhysicsState& state, RigidBody& rigid_body, const glm::dvec3& up, double above) {
  Motion& motion = rigid_body.motion();
  const std::optional<glm::dvec2> outside = std::exchange(rigid_body.beyond_rim, std::nullopt);
  const bool walks = rigid_body.is(Mobility::walker);
  if (above >= (walks ? 1e-4 : rigid_body.core.inner_radius() * (rigid_body.is(Mobility::flyer) ? 0.99 : 0.25))) {
    const double needed = rigid_body.reach + glm::length(rigid_body.travel);
    const double radius = std::min(above / 3, 60.0 * needed);
    const bool worth_testing = !walks && radius > 4.0 * needed;
    if (worth_testing && is_clear_of_ground(state.colliders[rigid_body.frame().body], rigid_body.point(), radius))
      rigid_body.ground_free_sphere = {rigid_body.point(), radius};
    return;
  }
  if (outside && above < 0.0) {
    // It was beyond the plane's rim in the last step, so it has hit the plane's side, which acts as a wall.
    state.move_by(rigid_body, {*outside - glm::dvec2(rigid_body.point()), 0.0});
    motion.velocity = {0.0, 0.0, motion.velocity.z};
    rigid_body.beyond_rim = outside;
    return;
  }
  state.move_by(rigid_body, up * (depth_of(rigid_body, up) - above));
  carry_children(state, rigid_body, true);
  motion.velocity -= up * std::min(glm::dot(motion.velocity, up), 0.0);
  if (walks && glm::dot(motion.velocity, up) < 0.01) rigid_body.ground_state = Footing::standing;
}

/// Lifts the resting rigid bodies that an edit has covered, and then, breadth first, those in contact with a lifted
/// one. Nothing moves until all are found, because moving would break the contacts.
void raise_with_ground(PhysicsState& state, const Ground& before, const Ground& after,
                       std::span<RigidBody* const> affected) {
  const Shape& shape = after.shape();
  std::map<ObjectId, glm::dvec3> rises;
  std::vector<std::pair<RigidBody*, glm::dvec3>> raised;
  for (RigidBody* rigid_body : affected) {
    const Location location = shape.locate(probe_of(*rigid_body));
    const glm::dvec3 up = shape.up(location.site);
    const double height = after.height(location.site);
    const double rise = height - before.height(location.site);
    if (rise <= 0.0) continue;
    const bool rests = rigid_body->supported || rigid_body->ground_state != Footing::none;
    if (rests && location.height - depth_of(*rigid_body, up) < height) {
      raised.emplace_back(rigid_body, up * rise);
    } else {
      rises[rigid_body->id()] = up * rise;
    }
  }
  for (std::size_t next = 0; next < raised.size(); ++next) {
    RigidBody& under = *raised[next].first;
    state.narrow_phase.start(under, 0.0);
    for (RigidBody* other : state.broad_phase.movable_near(*under.object, speculative_margin)) {
      if (rises.contains(other->id()) && state.narrow_phase.add(*other))
        raised.emplace_back(other, rises.extract(other->id()).mapped());
    }
  }
  for (const auto& [rigid_body, rise] : raised) {
    state.move_by(*rigid_body, rise);
    carry_children(state, *rigid_body, false);
  }
}

}  // namespace

void depenetrate_from_ground(PhysicsState& state, std::span<RigidBody* const> rigid_bodies) {
  // A walker that is not in the air has just been placed on its surface by the character controller.
  const auto may_be_buried = [](const RigidBody& rigid_body) {
    return rigid_body.is_pushable() && rigid_body.ground_state == Footing::none &&
           !rigid_body.stays_clear_of_ground(rigid_body.travel);
  };
  for (const auto& [body, group] : group_by_body(rigid_bodies, may_be_buried)) {
    const Ground& ground = state.world.bodies[body].ground;
    std::vector<Site> sites;
    std::vector<std::pair<RigidBody*, double>> low;
    for (RigidBody* rigid_body : group) {
      const Location location = ground.shape().locate(probe_of(*rigid_body));
      if (!ground.shape().contains(location.site)) {
        rigid_body->beyond_rim = glm::dvec2(location.site.at);
      } else if (location.height > ground.height_bounds().high + rigid_body->core.inner_radius()) {
        rigid_body->beyond_rim.reset();
      } else {
        sites.push_back(location.site);
        low.emplace_back(rigid_body, location.height);
      }
    }
    std::vector<double> heights(sites.size());
    ground.heights(sites, heights);
    for (std::size_t k = 0; k < low.size(); ++k)
      depenetrate(state, *low[k].first, ground.shape().up(sites[k]), low[k].second - heights[k]);
  }
}

void apply_ground_edits(PhysicsState& state) {
  // An edit can change the water beside it.
  constexpr double water_margin = 2000.0;
  for (int body = 0; body < std::ssize(state.colliders); ++body) {
    const Ground& ground = state.world.bodies[body].ground;
    Collider& collider = state.colliders[body];
    if (ground.is(collider.ground())) continue;
    const Ground before = collider.ground();
    const terrain::EditIndex changes = collider.follow(ground);
    std::vector<RigidBody*> affected;
    for (auto& [id, rigid_body] : state.rigid_bodies) {
      if (!rigid_body.is_pushable() || rigid_body.coast != nullptr || rigid_body.frame() != Frame{body, true}) continue;
      const glm::dvec3 below = ground.shape().point({ground.shape().locate(rigid_body.point()).site, 0.0});
      if (!changes.meets({below, 2.0 * rigid_body.known_distance() + water_margin})) continue;
      rigid_body.forget_surroundings();
      if (changes.meets({below, 2.0 * rigid_body.object->bounding_radius()})) affected.push_back(&rigid_body);
    }
    sort_by_id(affected);
    for (RigidBody* rigid_body : affected) state.wake(*rigid_body);
    raise_with_ground(state, before, ground, affected);
    depenetrate_from_ground(state, affected);
  }
}

}  // namespace stillpoint::engine::physics
