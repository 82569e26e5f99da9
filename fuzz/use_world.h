#pragma once

#include "ground/scatter/scatter_search.h"
#include "target.h"
#include "world/physics/simulation.h"

namespace stillpoint::engine::fuzz {

/// Queries and simulates a world that a reader has accepted. Its heights must be within its bounds, and the same singly
/// and in a batch. No number of its ground or of its objects may become NaN.
inline void use_world(World& world) {
  for (const Body& body : world.bodies) {
    const Ground& ground = body.ground;
    std::vector<Site> sites = spread_sites(ground.shape(), 1);
    sites.push_back(ground.shape().site({10, 20}));
    const std::vector<double> heights = ground.heights(sites);
    const Range bounds = ground.height_bounds();
    for (const double height : heights) require(height >= bounds.low - 1e-3 && height <= bounds.high + 1e-3);
    require(ground.height(sites.back()) == heights.back());
    require(std::isfinite(glm::length(ground.surface(sites.back()).color)));
    for (const ScatterInstance& instance : scatter_around(ground, sites.back(), 1.0))
      require(std::isfinite(glm::length(instance.rotation(ground.shape()))));
  }
  Simulation simulation(world);
  for (const auto& [id, object] : world.objects.all()) {
    if (object.has_mass() && object.vehicle) simulation.set_control(id, {.throttle = 1.0, .steer = 0.5});
  }
  simulation.step(4);
  for (const auto& [id, object] : world.objects.all()) {
    const Motion& motion = object.motion;
    require(std::isfinite(glm::length(motion.rotation) + glm::length(motion.velocity) + glm::length(motion.spin)));
  }
}

}  // namespace stillpoint::engine::fuzz
