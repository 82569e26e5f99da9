#pragma once

#include <optional>

#include "base/space/shape.h"

namespace stillpoint::engine {

/// The rectangle of a body that a picture is laid on. It maps sites to the picture with the same bits on every machine.
class MapRectangle {
 public:
  /// A rectangle on the plane that touches the datum at `center`, onto which the datum is projected at right angles.
  /// Its top edge faces `heading`.
  MapRectangle(const Shape& shape, const Coordinates& center, const glm::dvec2& meters, double heading);
  /// A rectangle between two meridians and two parallels. `box` has west, south, east and north, and on a plane it is
  /// in meters. Throws an `Error` if it is empty or passes a pole.
  MapRectangle(const Shape& shape, const glm::dvec4& box);

  /// Returns the point from 0 to 1 across and down the rectangle, or nothing for a site outside it.
  [[nodiscard]] std::optional<glm::dvec2> point_of(const Site& site) const;
  /// Returns the lengths of the sides. Those of a box are measured through its middle.
  [[nodiscard]] const glm::dvec2& meters() const { return meters_; }
  [[nodiscard]] bool circles_globe() const { return box_ && box_->z == 360.0; }
  [[nodiscard]] std::uint64_t digest() const;

 private:
  Shape shape_;
  std::optional<glm::dvec4> box_;  ///< On a globe, the west, the north, and the degrees east and south from there.
  glm::dvec3 center_{0.0};
  glm::dmat3 axes_{1.0};
  glm::dvec2 meters_{0.0};
};

}  // namespace stillpoint::engine
