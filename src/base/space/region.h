#pragma once

#include <optional>

#include "base/space/shape.h"

namespace stillpoint::engine {

/// A rectangle of a body, with east to the right and north up.
class Region {
 public:
  /// East and north: degrees on a globe, where it begins from -180 to 180, and meters on a plane.
  struct Box {
    glm::dvec2 low{0.0};
    glm::dvec2 size{0.0};

    /// True of each cell that it meets, and of some that are beside those.
    [[nodiscard]] bool may_meet(const Shape& shape, const Cell& cell) const;
  };

  static Region whole(const Shape& shape);
  /// In degrees, or meters on a plane. On a globe, west past east crosses the antimeridian. Throws if it is empty.
  static Region box(const Shape& shape, double west, double south, double east, double north);
  /// A square of `extent` meters a side on a local metric grid. Throws if it is empty or larger than the body.
  static Region square(const Shape& shape, const Coordinates& center, double extent);

  /// At fractions of the way east and north, which may be a little outside 0 to 1.
  [[nodiscard]] Site site(double east, double north) const;
  /// Meters along its middle row and its middle column.
  [[nodiscard]] glm::dvec2 meters() const;
  [[nodiscard]] bool holds(const Site& site) const;

  /// Of a square on a globe.
  [[nodiscard]] const std::optional<Coordinates>& center() const { return center_; }
  /// For such a square, in meters from its center.
  [[nodiscard]] Box own_box() const { return {low_, size_}; }
  [[nodiscard]] Box box_around() const;

 private:
  Region(const Shape& shape, const glm::dvec2& low, const glm::dvec2& size) : shape_(shape), low_(low), size_(size) {}

  Shape shape_;
  glm::dvec2 low_;  ///< East and north: degrees, or meters from `center_` or from a plane's center.
  glm::dvec2 size_;
  std::optional<Coordinates> center_;
  Site center_site_;
  glm::dmat3 center_axes_{1.0};
};

}  // namespace stillpoint::engine
