#pragma once

#include <vector>

#include "world/scene/world.h"

namespace stillpoint::engine {

struct TourStop {
  Viewpoint viewpoint;
  double altitude = 0.0;
};

/// Plans a descent from orbit along the heading of `landing`, which is the last stop.
///
/// On an Earth-size body, five stops are at 20,000 km, 400 km, 10 km, 500 m and the landing. Other numbers of stops are
/// spread along the same descent. On a smaller body the descent starts lower, so that the body still fills the picture.
std::vector<TourStop> plan_tour(const Body& body, const Viewpoint& landing, int stops);

}  // namespace stillpoint::engine
