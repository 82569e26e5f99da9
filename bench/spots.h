#pragma once

#include <cmath>
#include <numbers>
#include <random>

#include "stillpoint/world.h"

namespace stillpoint {

struct Spot {
  Coordinates where;
  double heading;
};

inline std::vector<Spot> spots_on_land(const Ground& ground, std::size_t count, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::uniform_real_distribution<double> unit(-1, 1);
  std::vector<Spot> spots;
  while (spots.size() < count) {
    const Spot spot{{std::asin(unit(random)) * 180 / std::numbers::pi, unit(random) * 180}, unit(random) * 180};
    if (ground.height(spot.where) > 0) spots.push_back(spot);
  }
  return spots;
}

}  // namespace stillpoint
