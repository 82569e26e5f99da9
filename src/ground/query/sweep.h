#pragma once

#include "ground/query/collider.h"
#include "ground/query/shell.h"

namespace stillpoint::engine {

/// Returns the tolerance, in meters, with which queries sweep a sphere of this radius.
inline double sweep_tolerance(double radius) { return 0.002 + radius / 100; }
/// A query's collider builds a tile once sweeps have asked for this many of its nodes.
inline constexpr int sweep_tile_threshold = 6;

/// Returns where a sphere whose center moves along `ray` first touches the ground, to within `tolerance`. The normal
/// points from the contact to the center. The sphere hits at once if its center starts underground, but it may move
/// away from ground that it only touches.
std::optional<GroundHit> sweep_sphere(Collider& collider, const Ray& ray, double radius, double tolerance);

}  // namespace stillpoint::engine
