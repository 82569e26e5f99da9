#pragma once

#include "base/space/shape.h"

namespace stillpoint::engine::gis {

/// A local map projection, with coordinates in meters east and north of a point on a globe. It is the azimuthal
/// equidistant projection of `Region::square`, so a heightmap that was exported with a center and an extent is imported
/// onto the same sites.
class LocalGrid {
 public:
  /// `center` gets the local coordinates `origin`.
  LocalGrid(const Shape& shape, const Coordinates& center, const glm::dvec2& origin = {0.0, 0.0})
      : shape_(shape), center_(shape.site(center)), axes_(shape.body_from_local(center)), origin_(origin) {}

  /// Returns the site at local coordinates, as a unit vector.
  [[nodiscard]] glm::dvec3 site(const glm::dvec2& point) const {
    return shape_.up(shape_.moved(center_, axes_ * glm::dvec3(point - origin_, 0.0)));
  }

  /// Returns the local coordinates of a site, which may be given as a vector of any length.
  [[nodiscard]] glm::dvec2 point(const glm::dvec3& of) const {
    const glm::dvec2 target = on_sphere(of);
    glm::dvec2 found = target + origin_;
    // On an ellipsoid, each iteration reduces the error about a hundredfold.
    for (int round = 0; round < 5 && shape_.kind() == Shape::Kind::wgs84; ++round)
      found += target - on_sphere(site(found));
    return found;
  }

 private:
  [[nodiscard]] glm::dvec2 on_sphere(const glm::dvec3& of) const {
    const glm::dvec3 local = of * axes_;
    const double aside = std::hypot(local.x, local.y);
    if (aside == 0.0) return glm::dvec2(local.z > 0.0 ? 0.0 : NAN);
    return glm::dvec2(local) * (shape_.radius() * std::atan2(aside, local.z) / aside);
  }

  Shape shape_;
  Site center_;
  glm::dmat3 axes_;
  glm::dvec2 origin_;
};

}  // namespace stillpoint::engine::gis
