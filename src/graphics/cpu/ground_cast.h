#pragma once

#include "graphics/cpu/cone_march.h"
#include "graphics/cpu/image_tile.h"

// Finds where a tile's rays meet the ground, and which points the ground shades from the sun.
namespace stillpoint::engine::raycast {

/// Returns one cone for each sample of a tile, in row order, marched to the ground. Wide cones go first, and each
/// divides into four narrower cones that start where it stopped.
std::vector<RayCone> cast_ground(Sampler& sampler, const ImageTile& tile);

/// A surface point that is tested for shadow.
struct ShadowReceiver {
  glm::dvec3 point{0.0};  ///< Relative to the body's center.
  glm::dvec3 normal{0.0};
  double footprint = 0.0;
};

/// Returns the fraction of the sun that the ground lets through to each receiver. The fraction falls as the shadow cone
/// passes closer to the ground, which gives soft edges.
std::vector<float> sun_visibilities(Sampler& sampler, std::span<const ShadowReceiver> receivers, const glm::dvec3& sun);

}  // namespace stillpoint::engine::raycast
