#pragma once

#include "ground/query/collider.h"
#include "ground/query/shell.h"

namespace stillpoint::engine {

/// How true to the ground a query's sweep is, in meters.
inline double sweep_tolerance(double radius) { return 0.002 + radius / 100; }

/// Where a sphere whose center goes along `ray` first touches the ground, to within `tolerance`. The normal points from
/// there to its center. It hits at once if its center starts under the ground, but may leave ground that it only
/// touches.
std::optional<GroundHit> sweep_sphere(Collider& collider, const Ray& ray, double radius, double tolerance);

}  // namespace stillpoint::engine
