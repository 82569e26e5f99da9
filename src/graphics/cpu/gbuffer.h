#pragma once

#include "graphics/cpu/image_tile.h"
#include "graphics/cpu/instance_bvh.h"
#include "graphics/cpu/lighting.h"

// The stages that fill a tile's G-buffer, in the order in which they run. `list.ground` must be set.
namespace stillpoint::engine::raycast {

/// Finds the distance to the ground or a model for each sample, and the normals and colors of the models.
std::vector<GBufferSample> trace_primary_rays(const DrawList& list, const InstanceBvh& models, const ImageTile& tile);
/// Adds the sea up to `sea_range`, and the colors and normals of the ground.
void add_surfaces(const DrawList& list, double sea_range, const ImageTile& tile, std::span<GBufferSample> gbuffer);
/// Sets each sample's `sun_visibility` from the shadows of models and of the ground.
void add_shadows(const DrawList& list, const InstanceBvh& models, const ImageTile& tile,
                 std::span<GBufferSample> gbuffer);

}  // namespace stillpoint::engine::raycast
