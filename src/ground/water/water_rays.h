#pragma once

#include "ground/query/shell.h"

namespace stillpoint::engine {

/// Where a ray, or a sphere that moves along it, comes down to water.
struct WaterHit {
  double distance = 0.0;
  Site site;
  Water water;  ///< On a body that has only its sea, the height of the ground is not looked up, and is minus infinity.
};

/// Returns the distance at which a sphere that moves along a ray is sure to have met the sea, if that is within its
/// range. A search for the ground may stop there.
std::optional<double> certain_sea_distance(const Ground& ground, const Ray& ray, double radius);

/// Finds where each ray, or a sphere of this `radius` on it, comes down to water. A ray that starts under water has no
/// hit. Each ray's range must already end at the ground, or at anything nearer: the level of a river or a lake is known
/// only beside it, so the search goes back from there.
void cast_at_water(const Ground& ground, std::span<const Ray> rays, double radius,
                   std::span<std::optional<WaterHit>> hits);
std::optional<WaterHit> cast_at_water(const Ground& ground, const Ray& ray, double radius);

}  // namespace stillpoint::engine
