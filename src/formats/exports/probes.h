#pragma once

#include <functional>

#include "formats/exports/refine.h"
#include "formats/exports/tile_mesh.h"

// Finds where a tile's ground strays between its regular samples, as it does at ridges and cliffs.
namespace stillpoint::engine::tiles {

/// Probes lie on a grid that has this many steps to each of the tile's own.
inline constexpr int probe_steps = 16;

/// Gives the exact heights at places on that grid.
using ProbeHeights = std::function<std::vector<double>(std::span<const glm::ivec2>)>;

struct Probes {
  /// The vertices that the tile's outline needs. They depend on the heights along an edge alone, so two neighbors find
  /// the same ones.
  std::vector<Probe> border;
  std::vector<Probe> inner;
};

/// Halves the squares of a tile wherever the ground bends by a fair share of `limit`, which is the error in meters that
/// the mesh must stay under. `samples` are the tile's heights with their ring, as `TileMesh` has them.
Probes find_probes(std::span<const double> samples, double limit, const ProbeHeights& heights_at);

}  // namespace stillpoint::engine::tiles
