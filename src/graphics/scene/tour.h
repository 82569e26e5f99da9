#pragma once

#include <vector>

#include "world/scene/world.h"

namespace stillpoint::engine {

struct TourStop {
  Viewpoint viewpoint;
  double altitude = 0.0;
};

/// A descent from orbit to `landing`, which is its last stop, along the landing's heading.
///
/// On an Earth-size body, five stops are at 20,000 km, 400 km, 10 km, 500 m and the landing; other counts are spread
/// along the same descent. A smaller body starts lower, to fill the picture as well.
std::vector<TourStop> plan_tour(const Body& body, const Viewpoint& landing, int stops);

}  // namespace stillpoint::engine
