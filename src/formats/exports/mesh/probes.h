#pragma once

#include <functional>

#include "formats/exports/mesh/refine.h"
#include "formats/exports/mesh/tile_mesh.h"

// Samples a tile adaptively, to find where the ground departs from its regular samples, as it does at ridges and
// cliffs. The extra samples are called probes.
namespace stillpoint::engine::tiles {

/// Probes lie on a finer grid, which has this many steps for each step of the tile.
inline constexpr int probe_steps = 16;

/// Returns the exact heights at points of the probes' grid.
using ProbeHeights = std::function<std::vector<double>(std::span<const glm::ivec2>)>;

/// Subdivides a tile's squares wherever the second difference of the heights is a large fraction of `limit`, which is
/// the error in meters that the mesh must stay under. `samples` are the tile's heights including the outer ring, laid
/// out as in `TileMesh`.
Probes find_probes(std::span<const double> samples, double limit, const ProbeHeights& heights_at);

}  // namespace stillpoint::engine::tiles
