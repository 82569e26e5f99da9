#pragma once

#include "world/scene/frames.h"
#include "world/site/hulls.h"

namespace stillpoint::engine {

/// The most heights that one `Terrain` may have.
inline constexpr double max_terrain_points = 4097.0 * 4097.0;

/// Throws an `Error` if an option is out of range.
void check_terrain_options(const TerrainOptions& options);

/// Makes the terrain of a grid, whose spacing takes the place of the options' resolution.
Terrain make_terrain(const SiteGround& site, const Ephemeris& ephemeris, const SiteGrid& grid,
                     const TerrainOptions& options, HullOwner owner);

}  // namespace stillpoint::engine
