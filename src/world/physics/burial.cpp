#include "world/physics/burial.h"

#include <algorithm>

#include "world/physics/ground_contacts.h"
#include "world/physics/pair_contacts.h"

namespace stillpoint::engine::physics {
namespace {

/// From an actor's position down to its lowest point.
double depth_of(const RigidBody& actor, const glm::dvec3& up) {
  return actor.is(Mobility::walker) ? 0.0 : actor.solid.reach(glm::conjugate(actor.motion().rotation) * up);
}

/// `above` is the height of its position over the ground.
void keep_above(PhysicsState& stage, RigidBody& actor, const glm::dvec3& up, double above) {
  Motion& motion = actor.motion();
  const std::optional<glm::dvec2> outside = std::exchange(actor.off_plane, std::nullopt);
  const bool walks = actor.is(Mobility::walker);
  if (above >= (walks ? 1e-4 : actor.solid.inner_radius() * (actor.is(Mobility::flyer) ? 0.99 : 0.25))) {
    const double needed = actor.solid.outer_radius() + glm::length(actor.travel);
    const double radius = std::min(above / 3, 60.0 * needed);
    const bool worth_asking = !walks && radius > 4.0 * needed;
    if (worth_asking && is_open_air(stage.collider(actor.object->frame.body), actor.point(), radius))
      actor.open_air = {actor.point(), radius};
    return;
  }
  if (outside && above < 0.0) {
    // The rim is a wall.
    stage.move_by(actor, {*outside - glm::dvec2(actor.point()), 0.0});
    motion.velocity = {0.0, 0.0, motion.velocity.z};
    actor.off_plane = outside;
    return;
  }
  stage.move_by(actor, up * (depth_of(actor, up) - above));
  motion.velocity -= up * std::min(glm::dot(motion.velocity, up), 0.0);
  if (walks && glm::dot(motion.velocity, up) < 0.01) actor.footing = Footing::standing;
}

void raise_with_ground(PhysicsState& stage, const Ground& before, const Ground& after,
                       std::span<RigidBody* const> touched) {
  const Shape& shape = after.shape();
  std::map<ObjectId, glm::dvec3> rises;
  std::vector<RigidBody*> raised;
  for (RigidBody* actor : touched) {
    const Location location = shape.locate(actor->point());
    const glm::dvec3 up = shape.up(location.site);
    const double height = after.height(location.site);
    const double rise = height - before.height(location.site);
    if (rise <= 0.0) continue;
    rises[actor->object->id] = up * rise;
    const bool rests = actor->anchored || actor->footing != Footing::none;
    if (rests && location.height - depth_of(*actor, up) < height) raised.push_back(actor);
  }
  std::vector<glm::dvec3> ways;
  ways.reserve(raised.size());
  for (const RigidBody* actor : raised) ways.push_back(rises.extract(actor->object->id).mapped());
  for (std::size_t next = 0; next < raised.size(); ++next) {
    const RigidBody& under = *raised[next];
    for (RigidBody* other : stage.near(*under.object, skin)) {
      if (!rises.contains(other->object->id) || pair_contacts(under, *other, {}).empty()) continue;
      raised.push_back(other);
      ways.push_back(rises.extract(other->object->id).mapped());
    }
  }
  for (std::size_t k = 0; k < raised.size(); ++k) stage.move_by(*raised[k], ways[k]);
}

}  // namespace

void lift_buried(PhysicsState& stage, std::span<RigidBody* const> actors) {
  // A walker that is on the ground has just been put there.
  const auto may_be_buried = [](const RigidBody& actor) {
    return actor.object->yields() && actor.footing == Footing::none && !actor.stays_in_open_air(actor.travel);
  };
  for (const auto& [body, group] : by_body(actors, may_be_buried)) {
    const Ground& ground = stage.world.bodies[body].ground;
    std::vector<Site> sites;
    std::vector<std::pair<RigidBody*, double>> low;
    for (RigidBody* actor : group) {
      const Location location = ground.shape().locate(actor->point());
      if (!ground.shape().holds(location.site)) {
        actor->off_plane = glm::dvec2(location.site.at);
      } else if (location.height > ground.height_bounds().high + actor->solid.inner_radius()) {
        actor->off_plane.reset();
      } else {
        sites.push_back(location.site);
        low.emplace_back(actor, location.height);
      }
    }
    std::vector<double> heights(sites.size());
    ground.heights(sites, heights);
    for (std::size_t k = 0; k < low.size(); ++k)
      keep_above(stage, *low[k].first, ground.shape().up(sites[k]), low[k].second - heights[k]);
  }
}

void follow_edits(PhysicsState& stage) {
  for (int body = 0; body < std::ssize(stage.colliders); ++body) {
    const Ground& ground = stage.world.bodies[body].ground;
    Collider& collider = stage.collider(body);
    if (ground.is(collider.ground())) continue;
    const Ground before = collider.ground();
    const terrain::EditIndex changes = collider.follow(ground);
    std::vector<RigidBody*> touched;
    for (auto& [id, actor] : stage.actors) {
      if (!actor.object->yields() || actor.object->frame != Frame{body, true}) continue;
      actor.open_air = {};
      actor.stocked.radius = -1.0;
      const Site site = ground.shape().locate(actor.point()).site;
      if (!changes.meets({ground.shape().point({site, 0.0}), 2.0 * actor.object->reach()})) continue;
      touched.push_back(&actor);
    }
    std::ranges::sort(touched, [](const RigidBody* a, const RigidBody* b) { return a->object->id < b->object->id; });
    for (RigidBody* actor : touched) stage.wake(*actor);
    raise_with_ground(stage, before, ground, touched);
    lift_buried(stage, touched);
  }
}

}  // namespace stillpoint::engine::physics
