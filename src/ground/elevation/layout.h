#pragma once

#include <optional>

#include "ground/elevation/cube_point.h"

namespace stillpoint::engine::elevation {

/// Maps a pyramid's cells onto a body. On a globe they are the body's own cells. On a plane they divide a square around
/// the data, so that one file fits a plane of any size and its nodes can fall on a heightmap's samples.
class Layout {
 public:
  explicit Layout(const Shape& globe) : shape_(globe) {}
  /// Makes the layout of a square on a plane. `center` is in meters east and north.
  Layout(const glm::dvec2& center, double half_side) : shape_(Shape::plane(2.0 * half_side)), center_(center, 0.0) {}

  [[nodiscard]] Site site(int face, const glm::dvec2& face_point) const {
    const Site own = shape_.site(face, face_point);
    return shape_.flat() ? Site{own.at + center_} : own;
  }
  [[nodiscard]] Site middle(const Cell& cell) const { return site(cell.face, cell.face_point(0.5, 0.5)); }
  /// A site outside a plane's square is clamped to the square's border, where there is never any data.
  [[nodiscard]] CubePoint point(const Site& site) const {
    return shape_.flat() ? CubePoint(glm::dvec2(site.at - center_) / shape_.radius()) : CubePoint(site);
  }
  [[nodiscard]] Cell cell(const Site& site, int level) const { return shape_.cell({site.at - center_}, level); }
  [[nodiscard]] std::optional<Cell> neighbor(const Cell& cell, Edge edge) const { return shape_.neighbor(cell, edge); }
  [[nodiscard]] double cell_width(int level) const { return shape_.cell_width(level); }
  /// Returns the globe's radius, or half of the square's side. This is the unit of distance in `DataBounds`.
  [[nodiscard]] double radius() const { return shape_.radius(); }

 private:
  Shape shape_;
  glm::dvec3 center_{0.0};
};

}  // namespace stillpoint::engine::elevation
