#pragma once

#include <optional>
#include <vector>

#include "base/space/shape.h"

namespace stillpoint::engine {

/// An entry of a body's `water`: a lake at one level, or a basin that the sea stays out of.
struct WaterArea {
  /// A circle. Its radius is measured along the datum.
  WaterArea(const Shape& shape, const Coordinates& middle, double radius);
  /// A polygon whose sides are the shortest paths between its corners. Throws an `Error` if it is too large for that.
  WaterArea(const Shape& shape, const std::vector<Coordinates>& outline);

  [[nodiscard]] bool contains(const Site& site) const;
  /// Returns sites all around the edge, which are within a plane's rim.
  [[nodiscard]] std::vector<Site> edge(const Shape& shape) const;

  std::optional<double> level;  ///< A dry basin has none.
  Site center;
  double reach = 0.0;  ///< No site of the area is farther than this from the center, in a straight line.
  /// The polygon, projected from the body's center to the plane that touches the datum at `center`. It is empty for a
  /// circle.
  std::vector<glm::dvec2> corners;

 private:
  [[nodiscard]] glm::dvec2 projected(const Site& site) const;

  glm::dmat3 axes_{1.0};
  double curvature_ = 0.0;
  double radius_ = 0.0;
};

}  // namespace stillpoint::engine
