#include "ground/query/chord.h"

#include <bit>

namespace stillpoint::engine {
namespace {

/// A chord of length L, of which H is horizontal, is within this factor times H L / R of its ray, where R is the
/// distance from the center. The globe's curve contributes 1/8, and the rest is the uneven scale of face coordinates.
constexpr double chord_bend = 0.35;

/// Returns the components of a vector along a face's i, j and normal, as `FaceAxes::components` does but faster.
glm::dvec3 on_face(const glm::dvec3& v, int face) {
  switch (face) {
    case 0:
      return {v.y, v.z, v.x};
    case 1:
      return {-v.x, v.z, v.y};
    case 2:
      return {-v.x, -v.y, v.z};
    case 3:
      return {-v.z, -v.y, -v.x};
    case 4:
      return {-v.z, v.x, -v.y};
    default:
      return {v.y, v.x, -v.z};
  }
}

}  // namespace

int Chord::covering_level(int finest, double least_width) const {
  const double extent = std::max({std::abs(line.rate.x) * length, std::abs(line.rate.y) * length, least_width});
  const int exponent = static_cast<int>(std::bit_cast<std::uint64_t>(extent) >> 52) - 1023;
  return std::clamp(-1 - exponent, 0, finest) & ~1;
}

Location ChordCutter::locate(const glm::dvec3& point) const {
  const double distance = glm::length(point);
  if (shape_.kind() != Shape::Kind::sphere || distance == 0.0) return shape_.locate(point);
  return {{point * (shape_.radius() / distance)}, distance - shape_.radius()};
}

ChordCutter::FacePoint ChordCutter::project(const glm::dvec3& point, int face) const {
  if (shape_.flat()) return {point, 0, {glm::dvec2(point) * (0.5 / shape_.radius()) + 0.5, point.z}};
  // A point of a sphere is in the direction of its site, so it need not be scaled.
  const bool round = shape_.kind() == Shape::Kind::sphere && point != glm::dvec3(0.0);
  const Location location = round ? Location{{point}, glm::length(point) - shape_.radius()} : shape_.locate(point);
  if (face < 0) face = face_toward(location.site.at);
  const glm::dvec3 seen = on_face(location.site.at, face);
  return {point, face, {face_from_cube(glm::dvec2(seen) / seen.z) * 0.5 + 0.5, location.height}};
}

Chord ChordCutter::cut(const Ray& ray, double start, double error, double spread) {
  const glm::dvec3 point = ray.at(start);
  if (start == 0.0 && point != first_.point) first_ = project(point, -1);
  const FacePoint from = start == 0.0 ? first_ : point == last_.point ? last_ : project(point, -1);
  Chord chord{.face = from.face, .start = start, .length = ray.range - start, .height = from.place.z};
  if (!shape_.flat()) {
    // At x along the chord, the error is at most 4 `bend` x (L - x), which gives the longest L that is allowed.
    const double radius = std::max(shape_.polar_radius() + chord.height, 0.05 * shape_.radius());
    double bend = chord_bend / radius;
    if (bend * chord.length * chord.length > error) {
      const double rise = glm::dot(point, ray.direction) / glm::length(point);
      // The added term allows for an ellipsoid's normal, which does not point away from the center.
      bend *= std::sqrt(std::max(1.0 - rise * rise, 0.0)) + 0.004;
      chord.length = std::min(chord.length, spread / (4.0 * bend) + std::sqrt(error / bend));
    }
    chord.length = std::min(chord.length, 0.1 * radius);
    chord.error = bend * chord.length * chord.length;
  }
  // A chord of no length still needs a direction.
  const double measured = std::max(chord.length, 1e-3);
  last_ = project(ray.at(start + measured), from.face);
  const glm::dvec3 rate = (last_.place - from.place) * (1.0 / measured);
  const glm::dvec2 inverse = glm::clamp(1.0 / glm::dvec2(rate), -1e200, 1e200);
  chord.line = {from.place, rate, inverse, glm::greaterThan(inverse, glm::dvec2(0.0))};
  chord.climb = rate.z;

  const glm::dvec2 outside = glm::abs(glm::dvec2(last_.place) - 0.5) - 0.5;
  if (shape_.flat() || std::max(outside.x, outside.y) <= 0.0) return chord;
  // The chord ends just past the face's edge, so that the next begins on another face however it is rounded.
  last_ = {};
  const double beyond = 0.5 + 1e-12 + chord.error / shape_.radius();
  for (int axis = 0; axis < 2; ++axis) {
    const double edge = 0.5 + std::copysign(beyond, chord.line.inverse[axis]);
    chord.length = std::min(chord.length, (edge - from.place[axis]) * chord.line.inverse[axis]);
  }
  return chord;
}

glm::dvec3 ChordCutter::normal(int face, const Location& location, const glm::dvec2& slope) const {
  if (shape_.flat()) return glm::normalize(glm::dvec3(-slope, 2.0 * shape_.radius()));
  const glm::dvec3 up = location.site.at * shape_.curvature();
  const glm::dvec3 seen = on_face(up, face);
  const double inverse = 1.0 / seen.z;
  const glm::dvec2 cube = glm::dvec2(seen) * inverse;
  // The chain rule leads from face coordinates through cube coordinates to meters.
  const glm::dvec2 stretch(std::sqrt(1.0 + 3.0 * std::abs(cube.x)), std::sqrt(1.0 + 3.0 * std::abs(cube.y)));
  const glm::dvec2 rise = slope * (0.75 * inverse) / (stretch * (shape_.radius() + location.height));
  const FaceAxes& axes = face_axes(face);
  return glm::normalize(up - glm::dmat3(axes.i, axes.j, axes.normal) * glm::dvec3(rise, -glm::dot(rise, cube)));
}

}  // namespace stillpoint::engine
