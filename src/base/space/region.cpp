#include "base/space/region.h"

#include <algorithm>
#include <cmath>

#include "base/errors.h"
#include "base/range.h"
#include "base/space/trigonometry.h"

namespace stillpoint::engine {
namespace {

constexpr double min_extent = 0.01;

/// Returns how far `lon` is east of `west`, from 0 to 360 degrees.
double east_of(double west, double lon) { return lon - west - 360.0 * std::floor((lon - west) / 360.0); }

/// Returns the bounding box of the spherical cap within `angle` degrees of `center`.
Region::Box box_of_cap(const Coordinates& center, double angle) {
  const double south = std::max(center.lat - angle, -90.0);
  const double north = std::min(center.lat + angle, 90.0);
  if (south == -90.0 || north == 90.0) return {{-180.0, south}, {360.0, north - south}};
  const double half = std::asin(sin_cos(angle).sin / sin_cos(center.lat).cos) / radians_per_degree;
  return {{east_of(-180.0, center.lon - half) - 180.0, south}, {2.0 * half, north - south}};
}

double degrees_between(const Site& a, const Site& b) {
  return atan2_degrees(glm::length(glm::cross(a.at, b.at)), glm::dot(a.at, b.at));
}

}  // namespace

Region Region::whole(const Shape& shape) {
  const double half = shape.radius();
  return shape.flat() ? box(shape, -half, -half, half, half) : box(shape, -180.0, -90.0, 180.0, 90.0);
}

Region Region::box(const Shape& shape, double west, double south, double east, double north) {
  // `Shape::site` throws for a corner that is not on the body.
  for (const glm::dvec2 corner : {glm::dvec2(west, south), glm::dvec2(east, north)}) {
    std::ignore = shape.site(shape.flat() ? Coordinates{corner.x, corner.y} : Coordinates{corner.y, corner.x});
  }
  double width = east - west;
  if (!shape.flat() && width != 0.0) {
    west = std::fmod(west, 360.0);
    width = std::fmod(std::fmod(east, 360.0) - west, 360.0);
    if (width <= 0.0) width += 360.0;
    west += west >= 180.0 ? -360.0 : west < -180.0 ? 360.0 : 0.0;
  }
  const Region region(shape, {west, south}, {width, north - south});
  if (!(region.meters().x >= min_extent && region.meters().y >= min_extent)) {
    throw Error("the box is empty: give west, south, east, north, with north above south and east apart from west");
  }
  return region;
}

Region Region::square(const Shape& shape, const Coordinates& center, double extent) {
  const double limit = shape.radius() * (shape.flat() ? 2.0 : pi);
  if (!(extent >= min_extent && extent <= limit))
    throw_error("the extent {} is out of range: give {} to {:.0f} m", extent, min_extent, limit);
  const double half = extent / 2;
  if (shape.flat()) return box(shape, center.lat - half, center.lon - half, center.lat + half, center.lon + half);
  Region region(shape, glm::dvec2(-half), glm::dvec2(extent));
  region.center_ = center;
  region.center_site_ = shape.site(center);
  region.center_axes_ = shape.body_from_local(center);
  return region;
}

Site Region::site(double east, double north) const {
  const glm::dvec2 point = low_ + size_ * glm::dvec2(east, north);
  if (center_) return shape_.moved(center_site_, center_axes_ * glm::dvec3(point, 0.0));
  if (shape_.flat()) return {{point, 0.0}};
  if (std::abs(point.y) <= 90.0) return shape_.site({point.y, point.x});
  return shape_.site({std::copysign(180.0, point.y) - point.y, point.x + 180.0});
}

glm::dvec2 Region::meters() const {
  if (center_ || shape_.flat()) return size_;
  // Degrees are scaled by the ellipsoid's radii of curvature, across the meridian and along it.
  const SinCos lat = sin_cos(low_.y + size_.y / 2);
  const double squared_eccentricity =
      1.0 - (shape_.polar_radius() / shape_.radius()) * (shape_.polar_radius() / shape_.radius());
  const double squared = 1.0 - squared_eccentricity * lat.sin * lat.sin;
  return size_ * glm::dvec2(lat.cos, (1.0 - squared_eccentricity) / squared) * radians_per_degree *
         (shape_.radius() / std::sqrt(squared));
}

bool Region::contains(const Site& site) const {
  glm::dvec2 point(site.at);
  if (center_) {
    // This inverts the grid's mapping exactly on a sphere. Fixed-point iteration then removes an ellipsoid's error, but
    // converges only well short of a right angle.
    const glm::dvec3 offset = (site.at - center_site_.at) * center_axes_;
    const double across = glm::length(glm::dvec2(offset));
    const double angle = atan2_degrees(across, shape_.radius() + offset.z);
    point = (across > 0.0 ? glm::dvec2(offset) / across : glm::dvec2(1.0, 0.0)) *
            (angle * radians_per_degree * shape_.radius());
    for (int round = 0; round < 3 && angle < 60.0; ++round)
      point +=
          glm::dvec2((site.at - shape_.moved(center_site_, center_axes_ * glm::dvec3(point, 0.0)).at) * center_axes_);
  } else if (!shape_.flat()) {
    const Coordinates where = shape_.coordinates(site);
    point = {low_.x + east_of(low_.x, where.lon), where.lat};
  }
  return glm::all(glm::greaterThanEqual(point, low_)) && glm::all(glm::lessThan(point, low_ + size_));
}

Region::Box Region::box_around() const {
  if (!center_) return own_box();
  const Box cap = box_of_cap(*center_, 1.001 * degrees_between(center_site_, site(0.0, 0.0)) +
                                           0.01 * size_.x * shape_.curvature() / radians_per_degree);
  if (cap.size.x == 360.0) return cap;
  // With no pole inside the square, its extreme coordinates are on its border.
  Aabb<glm::dvec2> bounds;
  constexpr int steps = 64;
  for (int k = 0; k <= steps; ++k) {
    const double along = 1.0 * k / steps;
    for (const Site& edge : {site(along, 0.0), site(along, 1.0), site(0.0, along), site(1.0, along)}) {
      const Coordinates where = shape_.coordinates(edge);
      bounds.include(glm::dvec2(cap.low.x + east_of(cap.low.x, where.lon), where.lat));
    }
  }
  return {{east_of(-180.0, bounds.low.x) - 180.0, bounds.low.y}, bounds.size()};
}

bool Region::Box::may_intersect(const Shape& shape, const Cell& cell) const {
  const auto corner = [&](double i, double j) { return shape.site(cell.face, cell.face_point(i, j)); };
  Box own{corner(0, 0).at, corner(1, 1).at - corner(0, 0).at};
  if (!shape.flat()) {
    double angle = 0.0;
    for (int k = 0; k < 4; ++k) angle = std::max(angle, degrees_between(corner(0.5, 0.5), corner(k & 1, k >> 1)));
    own = box_of_cap(shape.coordinates(corner(0.5, 0.5)), angle);
  }
  if (own.low.y >= low.y + size.y || own.low.y + own.size.y <= low.y) return false;
  if (shape.flat()) return own.low.x < low.x + size.x && own.low.x + own.size.x > low.x;
  return east_of(low.x, own.low.x) < size.x || east_of(own.low.x, low.x) < own.size.x;
}

}  // namespace stillpoint::engine
