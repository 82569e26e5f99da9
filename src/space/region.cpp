#include "space/region.h"

#include <cmath>
#include <tuple>

#include <fmt/core.h>

#include "space/trigonometry.h"
#include "stillpoint/error.h"

namespace stillpoint::engine {
namespace {

constexpr double min_extent = 0.01;

}  // namespace

Region Region::whole(const Shape& shape) {
  const double half = shape.radius();
  return shape.flat() ? box(shape, -half, -half, half, half) : box(shape, -180.0, -90.0, 180.0, 90.0);
}

Region Region::box(const Shape& shape, double west, double south, double east, double north) {
  for (const glm::dvec2 corner : {glm::dvec2(west, south), glm::dvec2(east, north)}) {
    std::ignore = shape.site(shape.flat() ? Coordinates{corner.x, corner.y} : Coordinates{corner.y, corner.x});
  }
  double width = east - west;
  if (!shape.flat() && width != 0.0) {
    west = std::fmod(west, 360.0);
    width = std::fmod(std::fmod(east, 360.0) - west, 360.0);
    if (width <= 0.0) width += 360.0;
  }
  const Region region(shape, {west, south}, {width, north - south});
  if (!(region.meters().x >= min_extent && region.meters().y >= min_extent)) {
    throw Error("the box is empty: give west, south, east, north, with north above south and east apart from west");
  }
  return region;
}

Region Region::square(const Shape& shape, const Coordinates& center, double extent) {
  const double limit = shape.radius() * (shape.flat() ? 2.0 : pi);
  if (!(extent >= min_extent && extent <= limit)) {
    throw Error(fmt::format("the extent {} is out of range: give {} to {:.0f} m", extent, min_extent, limit));
  }
  const double half = extent / 2;
  if (shape.flat()) return box(shape, center.lat - half, center.lon - half, center.lat + half, center.lon + half);
  Region region(shape, glm::dvec2(-half), glm::dvec2(extent));
  region.center_ = shape.site(center);
  region.center_axes_ = shape.body_from_local(center);
  return region;
}

Site Region::site(double east, double north) const {
  const glm::dvec2 point = low_ + size_ * glm::dvec2(east, north);
  if (center_) return shape_.moved(*center_, center_axes_ * glm::dvec3(point, 0.0));
  if (shape_.flat()) return {{point, 0.0}};
  if (std::abs(point.y) <= 90.0) return shape_.site({point.y, point.x});
  return shape_.site({std::copysign(180.0, point.y) - point.y, point.x + 180.0});
}

glm::dvec2 Region::meters() const {
  if (center_ || shape_.flat()) return size_;
  return size_ * glm::dvec2(sin_cos(low_.y + size_.y / 2).cos, 1.0) * radians_per_degree * shape_.radius();
}

}  // namespace stillpoint::engine
