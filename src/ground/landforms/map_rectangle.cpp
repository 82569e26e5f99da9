#include "ground/landforms/map_rectangle.h"

#include "base/random.h"
#include "base/space/trigonometry.h"
#include "stillpoint/error.h"

namespace stillpoint::engine {

MapRectangle::MapRectangle(const Shape& shape, const Coordinates& center, const glm::dvec2& meters, double heading)
    : shape_(shape), center_(shape.point({shape.site(center), 0.0})), meters_(meters) {
  const glm::dmat3 local = shape.body_from_local(center);
  const SinCos turn = sin_cos(heading);
  axes_ = {local[0] * turn.cos - local[1] * turn.sin, local[0] * turn.sin + local[1] * turn.cos, local[2]};
}

MapRectangle::MapRectangle(const Shape& shape, const glm::dvec4& box) : shape_(shape) {
  glm::dvec2 size(box.z - box.x, box.w - box.y);
  if (!shape.flat() && size.x < 0.0) size.x += 360.0;
  if (size.x < 1e-9 || size.y < 1e-9)
    throw Error("the box is empty: give its west, south, east and north, in that order");
  if (shape.flat()) {
    center_ = {(box.x + box.z) / 2, (box.y + box.w) / 2, 0.0};
    meters_ = size;
    return;
  }
  if (box.y < -90.0 || box.w > 90.0 || size.x > 360.0)
    throw Error("the box is larger than the globe: give degrees, with latitudes from -90 to 90");
  box_ = {box.x, box.w, size};
  meters_ = size * glm::dvec2(sin_cos((box.y + box.w) / 2).cos, 1.0) * (radians_per_degree * shape.radius());
}

std::optional<glm::dvec2> MapRectangle::point_of(const Site& site) const {
  glm::dvec2 point;
  if (box_) {
    const Coordinates where = shape_.coordinates(site);
    const double east = where.lon - box_->x;
    point = {(east - 360.0 * std::floor(east / 360.0)) / box_->z, (box_->y - where.lat) / box_->w};
  } else {
    const glm::dvec3 local = (shape_.point({site, 0.0}) - center_) * axes_;
    if (local.z < -shape_.radius()) return std::nullopt;
    point = glm::dvec2(local.x, -local.y) / meters_ + 0.5;
  }
  const bool inside = point.x >= 0.0 && point.x <= 1.0 && point.y >= 0.0 && point.y <= 1.0;
  return inside ? std::optional(point) : std::nullopt;
}

std::uint64_t MapRectangle::digest() const {
  Hasher hasher;
  const glm::dvec3 corner(box_.value_or(glm::dvec4(0.0)));
  for (const glm::dvec3& part : {center_, axes_[0], corner, glm::dvec3(meters_, 0.0)})
    hasher.add_number(part.x).add_number(part.y).add_number(part.z);
  return hasher.value();
}

}  // namespace stillpoint::engine
