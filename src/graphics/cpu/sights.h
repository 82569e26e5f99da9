#pragma once

#include "graphics/cpu/lighting.h"
#include "graphics/cpu/model_cast.h"
#include "graphics/cpu/tile.h"

// The steps from a tile's samples to what each shows, in their order. The list has its ground.
namespace stillpoint::engine::raycast {

/// With their distances, and the colors of models.
std::vector<Sight> find_sights(const DrawList& list, const ModelCast& models, const Tile& tile);
/// Adds the sea within a range, and the colors and normals of the ground.
void add_surfaces(const DrawList& list, double sea_range, const Tile& tile, std::span<Sight> sights);
void add_shadows(const DrawList& list, const ModelCast& models, const Tile& tile, std::span<Sight> sights);

}  // namespace stillpoint::engine::raycast
