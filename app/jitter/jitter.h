#pragma once

#include <vector>

#include "jitter/origin_strategies.h"

// Measures of an origin strategy, in a picture of 1280 by 720 pixels and 60 degrees. docs/origins.md has the method.
namespace stillpoint::engine {

/// From 1 m to 50 AU.
std::vector<double> jitter_distances();
inline constexpr std::array<int, 4> jitter_counts{1000, 10000, 100000, 1000000};

/// The farthest that a dot 2 to 20 m from the eye is drawn from its true pixel, with the eye so far from the origin.
/// One that is drawn behind the eye, or farther off than the picture is wide, counts as that width.
double worst_jitter(std::size_t strategy, double distance);

/// In seconds, to bring all of so many objects to the eye's axes.
struct FrameCost {
  double median = 0.0;
  double worst = 0.0;
};
FrameCost frame_cost(std::size_t strategy, int objects);

/// The pixels of a dot that moves straight toward the eye and past it, near (1000000, 1000000, 1000000): figure 1 of
/// Thorne's paper. They count from the middle of the picture, with y up.
std::vector<glm::dvec2> dot_trace(std::size_t strategy);

}  // namespace stillpoint::engine
