#include "ground/lod/box.h"

#include <cmath>

namespace stillpoint::engine {

Box Box::around(const Shape& shape, const Cell& cell, const Range& heights) {
  const auto site = [&](double i, double j) { return shape.site(cell.face, cell.face_point(i, j)); };
  const Site middle = site(0.5, 0.5);
  const Position origin = shape.position({middle, 0.0});
  const glm::dvec3 up = shape.up(middle);
  const glm::dvec3 across = glm::normalize(glm::cross(up, site(1.0, 0.5).at - site(0.0, 0.5).at));
  const glm::dmat3 axes(glm::cross(across, up), across, up);

  Aabb<glm::dvec3> bounds;
  for (const double j : {0.0, 0.5, 1.0}) {
    for (const double i : {0.0, 0.5, 1.0}) {
      const Site corner = site(i, j);
      const glm::dvec3 datum = shape.position({corner, 0.0}) - origin;
      for (const double height : {heights.low, heights.high})
        bounds.include((datum + shape.up(corner) * height) * axes);
    }
  }
  // The nine points include the top, at the middle, and the bottom, at a corner. The sides bulge between the points by
  // less than the sag of a chord.
  const double step = 0.6 * shape.cell_width(cell.level) * (1.0 + std::abs(heights.high) * shape.curvature());
  const double bulge = step * step * shape.curvature() / 8.0;
  const double rounding = 4.0 / Position::units_per_meter;
  return {origin + axes * bounds.center(), axes, bounds.size() * 0.5 + glm::dvec3(bulge, bulge, 0.0) + rounding};
}

double Box::distance_to(const Position& point) const {
  return glm::length(glm::max(glm::abs((point - center) * axes) - half_size, 0.0));
}

}  // namespace stillpoint::engine
