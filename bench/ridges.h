#pragma once

#include "base/random.h"
#include "base/space/trigonometry.h"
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

inline std::vector<Coordinates> scattered_places() {
  Random random(1);
  std::vector<Coordinates> places(10000);
  for (Coordinates& place : places)
    place = {std::asin(random.between(-1, 1)) / radians_per_degree, random.between(-180, 180)};
  return places;
}

/// Returns 256 by 256 places, about a meter apart, row by row.
inline std::vector<Coordinates> grid_places() {
  constexpr double degrees_per_meter = 1.0 / (radius * radians_per_degree);
  std::vector<Coordinates> places;
  for (int row = 0; row < 256; ++row) {
    for (int column = 0; column < 256; ++column)
      places.push_back({42.566 + row * degrees_per_meter, -60.491 + column * degrees_per_meter / 0.7365});
  }
  return places;
}

}  // namespace stillpoint::engine::ridges
