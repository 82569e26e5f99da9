#pragma once

#include <functional>
#include <span>

#include "ground/query/shell.h"

namespace stillpoint::engine {

/// A ray may miss ground that it penetrates by less than this many meters.
inline constexpr double graze_depth = 0.005;
/// A hit's normal is computed from heights this many meters apart.
inline constexpr double hit_normal_scale = 0.05;
/// A bound on the ground is widened by as much as itself, up to this many meters, for the rounding of heights.
inline constexpr double rounding_allowance = 1e-3;

/// Returns the next span of a ray, from the given distance on, in which it may be under the ground.
using NextSpan = std::function<std::optional<Range>(const Ray&, double)>;

/// Finds where each exact ray first meets the ground, to 0.1 mm of height, and leaves the hits of other rays alone. How
/// much `next_span` rules out changes only the time that this takes. Returns the number of heights that were evaluated.
std::size_t march_rays(const Ground& ground, std::span<const Ray> rays, std::span<std::optional<GroundHit>> hits,
                       const NextSpan& next_span);

}  // namespace stillpoint::engine
