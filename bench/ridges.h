#pragma once

#include "ground/mesh/patch.h"

// The workload that every library in the comparison runs.
namespace stillpoint::engine::ridges {

inline constexpr int octaves = 24;
inline constexpr float wavelength = 400000;
inline constexpr float amplitude = 3000;
inline constexpr float gain = 0.5;
inline constexpr double radius = 6371000;
/// The coarsest level at which a tile resolves all 24 octaves. Its samples are 2.3 cm apart.
inline constexpr int deep_level = 22;
inline constexpr int grid_side = tile_steps + 3;
inline constexpr int grid_points = grid_side * grid_side;

/// Returns a different cell for each index, so that no cache is warm.
inline Cell deep_cell(std::int64_t index) {
  return {static_cast<int>(index % 6), deep_level, static_cast<int>(index * 7919 % (1 << deep_level)), 1234567};
}

inline std::vector<Site> scattered_sites(const Shape& shape = Shape::sphere(radius)) { return spread_sites(shape, 40); }

}  // namespace stillpoint::engine::ridges
