#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/space/cell.h"
#include "base/space/position.h"
#include "stillpoint/types.h"

namespace stillpoint::engine {

/// A horizontal location on a body, in the form that the ground's layers take: the geodetic normal times the radius, or
/// (east, north, 0) on a plane. Unlike latitude and longitude, it has no singularity at a pole and no seam.
struct Site {
  glm::dvec3 at{0.0};
};

/// A site and a height above the datum there.
struct Location {
  Site site;
  double height = 0.0;
};

/// A body's datum: the reference surface from which heights are measured. It converts between coordinates, sites, cells
/// and positions. A sphere and WGS84 share the code for an ellipsoid, and a plane is a single face with no mapping.
class Shape {
 public:
  enum class Kind : std::uint8_t { sphere, wgs84, plane };
  static constexpr double min_size = 100.0;
  static constexpr double max_size = 1e8;

  static Shape sphere(double radius) { return {Kind::sphere, radius, radius}; }
  static Shape wgs84() { return {Kind::wgs84, 6378137.0, 6378137.0 * (1.0 - 1.0 / 298.257223563)}; }
  static Shape plane(double size) { return {Kind::plane, size / 2, size / 2}; }

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] bool flat() const { return kind_ == Kind::plane; }
  [[nodiscard]] int faces() const { return flat() ? 1 : 6; }
  /// Returns the equatorial radius, or half of the side of a plane.
  [[nodiscard]] double radius() const { return radius_; }
  [[nodiscard]] double polar_radius() const { return polar_radius_; }
  /// Returns the reciprocal of the radius, or zero for a plane.
  [[nodiscard]] double curvature() const { return flat() ? 0.0 : 1.0 / radius_; }

  /// Throws an `Error` for a latitude past a pole, a point off the plane, or a number that is not finite.
  [[nodiscard]] Site site(const Coordinates& where) const;
  /// Face coordinates past ±1 extend the face's own mapping.
  [[nodiscard]] Site site(int face, const glm::dvec2& face_point) const;
  /// Returns the site under or over a point of the space that sites are in.
  [[nodiscard]] Site site_under(const glm::dvec3& point) const {
    return {flat() ? glm::dvec3(point.x, point.y, 0.0) : point * (radius_ / glm::length(point))};
  }
  [[nodiscard]] Coordinates coordinates(const Site& site) const;
  [[nodiscard]] Cell cell(const Site& site, int level) const;

  [[nodiscard]] glm::dvec3 up(const Site& site) const;
  /// Returns the east, north and up axes as columns. At a pole, the given longitude chooses east and north.
  [[nodiscard]] glm::dmat3 body_from_local(const Coordinates& where) const;
  /// Returns the site reached by following the datum along a horizontal `offset` in the body's frame. The offsets from
  /// one site form an azimuthal equidistant projection.
  [[nodiscard]] Site moved(const Site& from, const glm::dvec3& offset) const;

  [[nodiscard]] Position position(const Location& location) const { return Position{} + point(location); }
  [[nodiscard]] Location locate(const Position& position) const { return locate(position - Position{}); }
  /// These are `position` and `locate` for unrounded meters from the body's center. A double resolves 15 nm on the
  /// largest body.
  [[nodiscard]] glm::dvec3 point(const Location& location) const;
  [[nodiscard]] Location locate(const glm::dvec3& point) const;
  /// Returns false only past the rim of a plane.
  [[nodiscard]] bool contains(const Site& site) const {
    return !flat() || glm::max(glm::abs(site.at.x), glm::abs(site.at.y)) <= radius_;
  }

  /// Returns nothing past the rim of a plane.
  [[nodiscard]] std::optional<Cell> neighbor(const Cell& cell, Edge edge) const;
  /// Returns the mean edge length of a level's cells, in meters. No edge is more than 1.2 times as long.
  [[nodiscard]] double cell_width(int level) const;

 private:
  Shape(Kind kind, double radius, double polar_radius) : kind_(kind), radius_(radius), polar_radius_(polar_radius) {}

  Kind kind_;
  double radius_;
  double polar_radius_;
};

/// The names are in the order of `Shape::Kind`.
inline constexpr std::array<std::string_view, 3> shape_names{"sphere", "wgs84", "plane"};

}  // namespace stillpoint::engine
