// Colliders for rocks and plants. Each moving rigid body caches the few that lie along its path, and searches again
// when it leaves that region, so a forest costs nothing where nothing moves.

#include "world/physics/time_step.h"

namespace stillpoint::engine::physics {
namespace {

/// A search covers the path of this many steps, widened by `search_margin` meters. A slow rigid body looks ahead by
/// five times as many, up to `slow_search_length` meters.
constexpr double steps_ahead = 30.0;
constexpr double slow_search_length = 4.0;
constexpr double search_margin = 1.0;
/// A search looks at most this many meters ahead, unless a single step is longer.
constexpr double max_search_length = 200.0;

/// Returns the distance from a rigid body's position within which scatter can affect it.
double clearance(const RigidBody& rigid_body) { return influence_of(rigid_body) + 2 * speculative_margin; }

/// Returns whether the cached region, a capsule, contains both ends of this step and therefore all of it.
bool region_covers_step(const RigidBody& rigid_body) {
  const Ray& path = rigid_body.scatter_region.ray;
  const auto holds = [&](const glm::dvec3& point) {
    const glm::dvec3 nearest = path.at(glm::clamp(glm::dot(point - path.origin, path.direction), 0.0, path.range));
    return glm::distance(nearest, point) + clearance(rigid_body) <= rigid_body.scatter_region.radius;
  };
  return holds(rigid_body.point()) && holds(rigid_body.point() + rigid_body.travel);
}

}  // namespace

void add_scatter_colliders(const Shape& shape, const ScatterInstance& instance,
                           std::vector<ScatterCollider>& colliders) {
  const glm::dmat3 rotation(instance.rotation(shape));
  std::uint64_t issuer = 2 * static_cast<std::uint64_t>(instance.rule);
  for (const auto& [solid, center] : instance.solids()) {
    const Convex piece = Convex::of(solid).moved(center);
    colliders.push_back(
        {{++issuer, instance.slot.id()}, piece.placed(rotation, shape.point({instance.site, instance.height}))});
  }
}

void update_scatter_colliders(PhysicsState& state, std::span<RigidBody* const> rigid_bodies) {
  for (RigidBody* rigid_body : rigid_bodies) {
    if (rigid_body->low) continue;
    rigid_body->scatter_colliders.clear();
    rigid_body->scatter_region.radius = -1.0;
  }
  const auto needs_search = [&](const RigidBody& rigid_body) {
    return rigid_body.responds() && rigid_body.low &&
           !state.world.bodies[rigid_body.frame().body].ground.definition().scatter.empty() &&
           !region_covers_step(rigid_body);
  };
  for (const auto& entry : group_by_body(rigid_bodies, needs_search)) {
    const std::vector<RigidBody*>& group = entry.second;
    std::vector<Probe> probes;
    for (RigidBody* rigid_body : group) {
      const double step = glm::length(rigid_body->travel);
      const glm::dvec3 direction = step > 1e-9 ? rigid_body->travel / step : Ray().direction;
      const double ahead = std::clamp(slow_search_length, steps_ahead * step, 5.0 * steps_ahead * step);
      rigid_body->scatter_region = {
          {rigid_body->point(), direction, std::max(step, std::min(ahead, max_search_length))},
          clearance(*rigid_body) + search_margin};
      rigid_body->scatter_colliders.clear();
      probes.push_back(rigid_body->scatter_region);
    }
    const Ground& ground = state.world.bodies[entry.first].ground;
    search_scatter(ground, probes, [&](std::size_t k, const ScatterInstance& instance) {
      add_scatter_colliders(ground.shape(), instance, group[k]->scatter_colliders);
    });
  }
}

}  // namespace stillpoint::engine::physics
