#pragma once

#include <string>

#include "jitter/jitter.h"

namespace stillpoint::engine::app {

/// What `jitter` measured of one strategy.
struct JitterRow {
  std::string_view name;
  std::vector<double> errors;    ///< For each of `jitter_distances`.
  std::vector<FrameCost> costs;  ///< For each of `jitter_counts`.
  std::vector<glm::dvec2> trace;
};

std::string distance_text(double meters);
/// As SVG.
std::string jitter_plot(std::span<const JitterRow> rows);
/// Whether a file that begins with these bytes is such a plot.
bool is_jitter_plot(std::string_view start);

}  // namespace stillpoint::engine::app
