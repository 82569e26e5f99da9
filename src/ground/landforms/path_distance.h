#pragma once

#include <vector>

#include "base/space/shape.h"

namespace stillpoint::engine {

/// Measures the distance from a site to a place, or to a path of great circles. The distance is the straight line to
/// the nearest site of the path, so it changes by at most a meter for each meter that the site moves.
class PathDistance {
 public:
  /// A distance over `limit` is reported as `limit`, which is faster. Throws an `Error` if two consecutive points are
  /// at one place, or are too far apart for the way between them to be clear.
  PathDistance(const Shape& shape, std::vector<Site> points, double limit);

  [[nodiscard]] double at(const Site& site) const;
  [[nodiscard]] const std::vector<Site>& points() const { return points_; }

 private:
  /// The arc from a point to the next. The tangents at its ends both point along the path.
  struct Arc {
    glm::dvec3 side;
    glm::dvec3 first_tangent;
    glm::dvec3 last_tangent;
  };
  /// A ball around some consecutive arcs. The balls form a binary tree, in the layout of a heap.
  struct Ball {
    glm::dvec3 center{0.0};
    double radius = 0.0;
  };

  void bound(std::size_t node, std::size_t first, std::size_t end);
  void search(std::size_t node, std::size_t first, std::size_t end, const glm::dvec3& point, double& nearest) const;
  [[nodiscard]] double distance_to_arc(std::size_t index, const glm::dvec3& point) const;

  std::vector<Site> points_;
  std::vector<Arc> arcs_;
  std::vector<Ball> balls_;
  double curvature_;
  double limit_;
};

}  // namespace stillpoint::engine
