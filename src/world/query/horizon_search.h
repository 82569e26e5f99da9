#pragma once

#include <functional>
#include <span>
#include <vector>

#include "ground/query/shell.h"

// Finds horizons, and the visible share of the sun's disc, by bisecting the elevation of rays. Pictures and sensors
// both take their shadows from here.
namespace stillpoint::engine {

/// Sets each element of its second argument to whether something blocks that ray. It may shorten the rays.
using BlockTest = std::function<void(std::span<Ray>, std::span<std::uint8_t>)>;

/// Searches `count` fans of rays, each of which `ray_at(fan, x)` gives from its lowest at x = 0 to its highest at 1.
/// Returns the x above which each fan is clear, after `rounds` bisections. It is exactly 0 if the lowest ray is clear,
/// and otherwise exactly 1 if the highest is blocked.
std::vector<double> find_horizons(std::size_t count, int rounds, const std::function<Ray(std::size_t, double)>& ray_at,
                                  const BlockTest& test);

/// Returns the share of a uniformly bright disc that is visible along each ray, which points at the disc's center. The
/// disc's radius is in radians. It is cut into `strips` vertical strips, and the horizon is taken to be level in each.
std::vector<double> visible_shares(const Shape& shape, std::span<const Ray> rays, double radius, int strips, int rounds,
                                   const BlockTest& test);

}  // namespace stillpoint::engine
