#pragma once

#include "graphics/cpu/march.h"
#include "graphics/cpu/tile.h"

namespace stillpoint::engine::raycast {

/// A beam for each sample of a tile, in rows, marched to the ground. Wide beams go first, and each leaves the four
/// within it only the last of the way.
std::vector<Beam> cast_ground(Sampler& sampler, const Tile& tile);

/// Somewhere that the sun may or may not reach.
struct Spot {
  glm::dvec3 point{0.0};  ///< From the body's center.
  glm::dvec3 normal{0.0};
  double footprint = 0.0;
};

/// The share of the sun that the ground leaves to each. A shadow's edge is soft, as the sun's beam passes closer.
std::vector<float> sun_shares(Sampler& sampler, std::span<const Spot> spots, const glm::dvec3& sun);

}  // namespace stillpoint::engine::raycast
