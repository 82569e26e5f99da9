#include "base/space/shape.h"

#include <algorithm>
#include <cmath>

#include "base/errors.h"
#include "base/space/trigonometry.h"

namespace stillpoint::engine {
namespace {

/// The squares are summed in the order of the body's axes, so that both faces of a cube edge get the same bits.
double length_of(double x, double y, double z) { return std::sqrt(x * x + y * y + z * z); }

}  // namespace

Site Shape::site(const Coordinates& where) const {
  if (!std::isfinite(where.lat) || !std::isfinite(where.lon))
    throw_error("{}, {} is no place: give two finite numbers", where.lat, where.lon);
  if (flat()) {
    if (std::max(std::abs(where.lat), std::abs(where.lon)) > radius_) {
      throw_error("{}, {} is off the plane: give meters east and north of its center, from -{} to {}", where.lat,
                  where.lon, radius_, radius_);
    }
    return {{where.lat, where.lon, 0.0}};
  }
  if (std::abs(where.lat) > 90.0)
    throw_error("latitude {} is not from -90 to 90 (latitude comes before longitude)", where.lat);
  const SinCos lat = sin_cos(where.lat);
  const SinCos lon = sin_cos(where.lon);
  return {{lat.cos * lon.cos * radius_, lat.cos * lon.sin * radius_, lat.sin * radius_}};
}

Site Shape::site(int face, const glm::dvec2& face_point) const {
  if (flat()) return {{face_point.x * radius_, face_point.y * radius_, 0.0}};
  const FaceAxes& axes = face_axes(face);
  const glm::dvec3 cube = glm::dvec3(axes.normal) + glm::dvec3(axes.i) * cube_from_face(face_point.x) +
                          glm::dvec3(axes.j) * cube_from_face(face_point.y);
  return {cube * (radius_ / length_of(cube.x, cube.y, cube.z))};
}

Coordinates Shape::coordinates(const Site& site) const {
  const glm::dvec3& at = site.at;
  if (flat()) return {at.x, at.y};
  return {atan2_degrees(at.z, length_of(at.x, at.y, 0.0)), atan2_degrees(at.y, at.x)};
}

Cell Shape::cell(const Site& site, int level) const {
  int face = 0;
  glm::dvec2 point = glm::dvec2(site.at) / radius_;
  if (!flat()) {
    const auto along = [&](const glm::ivec3& axis) { return glm::dot(site.at, glm::dvec3(axis)); };
    for (int other = 1; other < 6; ++other) {
      if (along(face_axes(other).normal) > along(face_axes(face).normal)) face = other;
    }
    const FaceAxes& axes = face_axes(face);
    point = {face_from_cube(along(axes.i) / along(axes.normal)), face_from_cube(along(axes.j) / along(axes.normal))};
  }
  const double side = 1 << level;
  const glm::ivec2 index(glm::clamp((point + 1.0) * (side / 2), 0.0, side - 1));
  return {face, level, index.x, index.y};
}

glm::dvec3 Shape::up(const Site& site) const { return flat() ? glm::dvec3(0.0, 0.0, 1.0) : site.at / radius_; }

glm::dmat3 Shape::body_from_local(const Coordinates& where) const {
  if (flat()) return glm::dmat3(1.0);
  const SinCos lat = sin_cos(where.lat);
  const SinCos lon = sin_cos(where.lon);
  return {{-lon.sin, lon.cos, 0.0},
          {-lat.sin * lon.cos, -lat.sin * lon.sin, lat.cos},
          {lat.cos * lon.cos, lat.cos * lon.sin, lat.sin}};
}

Site Shape::moved(const Site& from, const glm::dvec3& offset) const {
  const double distance = length_of(offset.x, offset.y, offset.z);
  if (flat() || distance == 0.0) return {from.at + offset};
  // An ellipsoid's normal turns at one rate along the meridian and at another across it.
  const glm::dvec3 normal = up(from);
  const double squared_eccentricity = 1.0 - (polar_radius_ / radius_) * (polar_radius_ / radius_);
  const double across = std::sqrt(1.0 - squared_eccentricity * normal.z * normal.z);
  const glm::dvec3 northward = glm::dvec3(0.0, 0.0, 1.0) - normal * normal.z;
  const glm::dvec3 turn =
      (offset + northward * (offset.z * squared_eccentricity / (1.0 - squared_eccentricity))) * across;
  const double arc = length_of(turn.x, turn.y, turn.z);
  const SinCos angle = sin_cos(arc / radius_ / radians_per_degree);
  return {from.at * angle.cos + turn * (angle.sin * radius_ / arc)};
}

glm::dvec3 Shape::point(const Location& location) const {
  const glm::dvec3 normal = up(location.site);
  glm::dvec3 datum = location.site.at;
  if (kind_ == Kind::wgs84) {
    const double ratio = polar_radius_ / radius_;
    const double scale = 1.0 / length_of(normal.x, normal.y, normal.z * ratio);
    datum = glm::dvec3(datum.x, datum.y, datum.z * ratio * ratio) * scale;
  }
  return datum + normal * location.height;
}

Location Shape::locate(const glm::dvec3& point) const {
  if (flat()) return {{{point.x, point.y, 0.0}}, point.z};
  const double axis_distance = length_of(point.x, point.y, 0.0);
  if (axis_distance == 0.0)
    return {{{0.0, 0.0, point.z < 0.0 ? -radius_ : radius_}}, std::abs(point.z) - polar_radius_};

  // This is Bowring's iteration on the reduced latitude, which is kept as a vector so that no trigonometry is needed.
  const double a = radius_;
  const double b = polar_radius_;
  const auto unit = [](double x, double y) { return glm::dvec2(x, y) / length_of(x, y, 0.0); };
  glm::dvec2 normal = unit(axis_distance * b * b, point.z * a * a);
  for (int iteration = 0; iteration < 3 && a != b; ++iteration) {
    const glm::dvec2 reduced = unit(a * normal.x, b * normal.y);
    const glm::dvec2 cubed = reduced * reduced * reduced * (a * a - b * b);
    normal = unit(std::max(axis_distance - cubed.x / a, axis_distance * 1e-3), point.z + cubed.y / b);
  }
  const double level = normal.x * a / axis_distance;
  return {{{point.x * level, point.y * level, normal.y * a}},
          axis_distance * normal.x + point.z * normal.y - length_of(a * normal.x, b * normal.y, 0.0)};
}

std::optional<Cell> Shape::neighbor(const Cell& cell, Edge edge) const {
  const Cell next = cube_neighbor(cell, edge);
  if (flat() && next.face != cell.face) return std::nullopt;
  return next;
}

double Shape::cell_width(int level) const { return (flat() ? 2.0 : 1.46) * radius_ / (1 << level); }

}  // namespace stillpoint::engine
