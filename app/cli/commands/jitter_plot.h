#pragma once

#include <string>

#include "jitter/jitter.h"

namespace stillpoint::engine::app {

/// What the `jitter` command measured for one origin strategy.
struct JitterRow {
  std::string_view name;
  std::vector<double> errors;     ///< The worst error in pixels at each of `jitter_distances`.
  std::vector<FrameCost> costs;   ///< The frame times with each of `jitter_counts` objects.
  std::vector<glm::dvec2> trace;  ///< Where a dot that moves in a straight line is drawn, in pixels.
};

/// Formats a distance in m, km or AU.
std::string distance_text(double meters);
/// Returns an SVG plot of the rows, which must be in the order of `origin_strategy_names`.
std::string jitter_plot(std::span<const JitterRow> rows);
/// Whether a file that begins with these bytes is such a plot.
bool is_jitter_plot(std::string_view start);

}  // namespace stillpoint::engine::app
