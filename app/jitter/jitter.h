#pragma once

#include <vector>

#include "jitter/origin_strategies.h"

// These functions measure the error and the cost of an origin strategy, in an image of 1280 by 720 pixels with a
// 60-degree field of view. `strategy` is an index into `origin_strategy_names`. docs/origins.md describes the method.
namespace stillpoint::engine {

/// Returns the distances from the origin at which the error is measured, from 1 m to 50 AU.
std::vector<double> jitter_distances();
inline constexpr std::array<int, 4> jitter_counts{1000, 10000, 100000, 1000000};

/// Returns the largest error in pixels among points 2 to 20 m from an eye that is `distance` meters from the origin. A
/// point that is drawn behind the eye, or off by more than the image's width, counts as that width.
double worst_jitter(std::size_t strategy, double distance);

/// The time in seconds to transform all objects into eye space.
struct FrameCost {
  double median = 0.0;
  double worst = 0.0;
};
FrameCost frame_cost(std::size_t strategy, int objects);

/// Returns the pixels of a dot that moves in a straight line toward the eye and past it, near (1000000, 1000000,
/// 1000000), as in figure 1 of Thorne's paper. Pixels are measured from the image's center, with y up.
std::vector<glm::dvec2> dot_trace(std::size_t strategy);

}  // namespace stillpoint::engine
