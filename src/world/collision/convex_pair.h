#pragma once

#include "world/collision/convex.h"

// Collision detection between two convex pieces, which must be placed in the same coordinates. Normals point from the
// second piece toward the first.
namespace stillpoint::engine {

/// A point on the second piece's surface, and its distance from the first piece along a normal.
struct PairPoint {
  glm::dvec3 point{0.0};
  double separation = 0.0;  ///< It is negative for a penetration.
};

struct ClosestPoints : PairPoint {
  glm::dvec3 normal{0.0, 0.0, 1.0};
};

/// Returns the width of the gap between two pieces along a unit normal. It is never more than their distance.
inline double separation_along(const Convex& first, const Convex& second, const glm::dvec3& normal) {
  return -first.extent(-normal) - second.extent(normal);
}

/// Returns where two pieces are closest, or where they overlap most deeply. A face's normal is preferred to any other
/// that is hardly better.
ClosestPoints closest_points(const Convex& first, const Convex& second);

/// Appends the corners of the area in which the two pieces face each other along a normal, as far as they are at most
/// `max_separation` apart. It appends nothing if they meet only edge to edge.
void clip_features(const Convex& first, const Convex& second, const glm::dvec3& normal, double max_separation,
                   std::vector<PairPoint>& points);

}  // namespace stillpoint::engine
