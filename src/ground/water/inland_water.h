#pragma once

#include <cmath>

#include "base/space/vectors.h"

namespace stillpoint::engine {

/// What a `drainage` layer says of the water at a site.
struct InlandWater {
  /// The level of the nearest river or lake. It is continuous, and sinks under the ground beyond the banks, so the edge
  /// of the water is always where the ground crosses it.
  double level = -HUGE_VAL;
  glm::vec3 flow{0.0F};  ///< In m/s, on the body's axes.
  /// On a grid, `level` leaves out the rivers that are too narrow for its spacing. This is their share of the sample.
  float cover = 0.0F;
  bool is_lake = false;
};

}  // namespace stillpoint::engine
