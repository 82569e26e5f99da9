#pragma once

#include <optional>

#include "base/space/shape.h"

namespace stillpoint::engine {

/// A rectangular part of a body, with east to the right and north up. It is either a box in the body's coordinates, or
/// a square on a local metric grid.
class Region {
 public:
  /// A bounding box whose x is east and y is north. On a globe it is in degrees, and `low.x` is from -180 to 180. On a
  /// plane it is in meters.
  struct Box {
    glm::dvec2 low{0.0};
    glm::dvec2 size{0.0};

    /// The test is conservative: it is true for every cell that intersects the box, and for some cells beside those.
    [[nodiscard]] bool may_intersect(const Shape& shape, const Cell& cell) const;
  };

  static Region whole(const Shape& shape);
  /// The bounds are in degrees, or in meters on a plane. On a globe, a box whose `west` is greater than its `east`
  /// crosses the antimeridian. Throws an `Error` if the box is empty.
  static Region box(const Shape& shape, double west, double south, double east, double north);
  /// Makes a square of `extent` meters on a side, on a local metric grid. Throws an `Error` if it is empty or larger
  /// than the body.
  static Region square(const Shape& shape, const Coordinates& center, double extent);

  /// Returns the site at these fractions of the way east and north. They may be a little outside 0 to 1.
  [[nodiscard]] Site site(double east, double north) const;
  /// Returns the lengths of the middle row and the middle column, in meters.
  [[nodiscard]] glm::dvec2 meters() const;
  [[nodiscard]] bool contains(const Site& site) const;

  /// Only a square on a globe has a center.
  [[nodiscard]] const std::optional<Coordinates>& center() const { return center_; }
  /// Returns the region's extent in its own coordinates. For a square on a globe, those are meters from its center.
  [[nodiscard]] Box own_box() const { return {low_, size_}; }
  /// Returns a bounding box in the body's coordinates.
  [[nodiscard]] Box box_around() const;

 private:
  Region(const Shape& shape, const glm::dvec2& low, const glm::dvec2& size) : shape_(shape), low_(low), size_(size) {}

  Shape shape_;
  glm::dvec2 low_;  ///< The south-west corner, in degrees, or in meters from `center_` or from a plane's center.
  glm::dvec2 size_;
  std::optional<Coordinates> center_;
  Site center_site_;
  glm::dmat3 center_axes_{1.0};
};

}  // namespace stillpoint::engine
