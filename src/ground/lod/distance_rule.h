#pragma once

#include <cmath>

namespace stillpoint::engine {

/// Chooses levels by distance alone. `view_distance` is the range of the finest level, and the range doubles with each
/// coarser level (P-152, "Chunked Levels of Detail Using Quad Trees").
struct DistanceRule {
  double view_distance = 0.0;
  int finest_level = 0;

  [[nodiscard]] double range(int level) const { return std::ldexp(view_distance, finest_level - level); }
  [[nodiscard]] bool within_range(int level, double distance) const { return distance < range(level); }
  [[nodiscard]] bool splits(int level, double distance) const {
    return level < finest_level && within_range(level, distance);
  }
};

}  // namespace stillpoint::engine
