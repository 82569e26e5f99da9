#include "formats/gis/resampling/pixel_slopes.h"

#include "ground/elevation/limited_cubic.h"

namespace stillpoint::engine::gis {
namespace {

using elevation::minmod;

/// Returns the minmod of the second differences at a pixel and at its two neighbors along one axis. On a smooth summit
/// this is the parabola's second difference. At a cliff it is about zero, because the foot and the top bend in opposite
/// directions.
double smooth_bend(const float* at, int step) {
  const auto bend = [step](const float* center) {
    return static_cast<double>(center[-step]) + center[step] - 2.0 * center[0];
  };
  return minmod(bend(at), minmod(bend(at - step), bend(at + step)));
}

/// Applies Hyman's filter, which keeps a cubic monotone where its samples are monotone. The limit is relaxed for a
/// smooth bend.
double limited_slope(double slope, const float* at, int step, double bend) {
  const double most = 3.0 * std::abs(minmod(at[0] - at[-step], at[step] - at[0])) + 1.5 * std::abs(bend);
  return std::clamp(slope, -most, most);
}

}  // namespace

std::vector<PixelSlopes> limited_slopes(std::span<const float> heights, int side) {
  std::vector<PixelSlopes> slopes(heights.size());
  for (int row = 2; row + 2 < side && !heights.empty(); ++row) {
    for (int k = row * side + 2; k < (row + 1) * side - 2; ++k) {
      const float* const at = &heights[k];
      const elevation::Knot central = elevation::central_knot(at, side);
      const glm::dvec2 bend(smooth_bend(at, 1), smooth_bend(at, side));
      elevation::Knot knot{central.height, limited_slope(central.along_x, at, 1, bend.x),
                           limited_slope(central.along_y, at, side, bend.y), central.twist};
      // The twist shrinks with the slopes. Otherwise it would bring back the overshoot along a cliff.
      for (const auto& [kept, whole] : {std::pair(knot.along_x, central.along_x), {knot.along_y, central.along_y}})
        knot.twist *= kept == whole ? 1.0 : kept / whole;
      const glm::dvec2 hollow = glm::max(bend, 0.0);
      const glm::dvec2 summit = glm::max(-bend, 0.0);
      elevation::limit_to_neighbors(knot, at, side, 0.5 * (hollow.x + hollow.y), 0.5 * (summit.x + summit.y));
      slopes[k] = {static_cast<float>(knot.along_x), static_cast<float>(knot.along_y), static_cast<float>(knot.twist)};
    }
  }
  return slopes;
}

}  // namespace stillpoint::engine::gis
