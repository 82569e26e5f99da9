#pragma once

#include <array>

#include "world/collision/polyhedron.h"

namespace stillpoint::engine {

/// A convex piece of a collision shape, placed somewhere. It is a core that is enlarged by `radius`, so a sphere's core
/// is a point and a capsule's is a segment. It is a cheap value, which does not own its hull.
struct Convex {
  enum class Kind : std::uint8_t { box, cylinder, hull, triangle };

  /// The face, edge or vertex of a core that lies farthest in some direction.
  struct Feature {
    std::array<glm::dvec3, Polyhedron::max_vertices> points;
    int count = 0;
    glm::dvec3 normal{0.0};  ///< It points outward, and is zero unless the feature is a face.
  };

  static Convex of(const RoundedBox& box) { return {Kind::box, box.half_size, box.radius}; }
  static Convex of(const Polyhedron& hull) { return {Kind::hull, hull.half_size, 0.0, &hull, hull.centroid}; }
  static Convex of(const Triangle& triangle);

  Kind kind = Kind::box;
  glm::dvec3 half_size{0.0};  ///< The core's, on its own axes. A cylinder's axis is z.
  double radius = 0.0;
  const Polyhedron* hull = nullptr;
  glm::dvec3 center{0.0};
  glm::dmat3 axes{1.0};  ///< For a triangle, the columns are its corners, relative to its center.

  [[nodiscard]] Convex placed(const glm::dmat3& rotation, const glm::dvec3& offset) const {
    return {kind, half_size, radius, hull, offset + rotation * center, rotation * axes};
  }
  [[nodiscard]] Convex moved(const glm::dvec3& offset) const {
    return {kind, half_size, radius, hull, center + offset, axes};
  }

  [[nodiscard]] bool is_sphere() const { return kind == Kind::box && half_size == glm::dvec3(0.0); }
  /// These are the radii of the bounding sphere and of the largest inscribed sphere, both around the center.
  [[nodiscard]] double outer_radius() const;
  [[nodiscard]] double inner_radius() const;

  /// Returns the point of the core that lies farthest along a direction, relative to the center.
  [[nodiscard]] glm::dvec3 support(const glm::dvec3& direction) const;
  /// Returns the greatest dot product of a unit direction with a point of the whole piece.
  [[nodiscard]] double extent(const glm::dvec3& direction) const {
    return glm::dot(center + support(direction), direction) + radius;
  }
  void feature(const glm::dvec3& direction, Feature& result) const;
  /// Returns the outward normal of the face that is most nearly along a direction, or zero if there is no flat face.
  [[nodiscard]] glm::dvec3 face_normal(const glm::dvec3& direction) const;

  [[nodiscard]] SurfaceDistance gap(const glm::dvec3& point) const;
  /// Returns where a sphere first touches the piece, as its center moves from `from` along a unit direction.
  [[nodiscard]] std::optional<SweepHit> sweep(const glm::dvec3& from, const glm::dvec3& direction, double range,
                                              double sphere_radius) const {
    return first_contact(direction, range,
                         [&](double distance) { return gap(from + direction * distance).for_sphere(sphere_radius); });
  }

  // These are not for a triangle, or for a box with rounded edges.
  [[nodiscard]] double volume() const;
  /// Returns the inertia tensor for each kilogram about the center, on the axes that the piece is placed in.
  [[nodiscard]] glm::dmat3 unit_inertia() const;
  /// Returns the area of the piece's outline, as seen along a unit direction.
  [[nodiscard]] double projected_area(const glm::dvec3& direction) const;
  /// Returns a polyhedron that stands for the piece, and the scale to apply to it on the piece's own axes.
  [[nodiscard]] std::pair<const Polyhedron*, glm::dvec3> polyhedron() const;
};

}  // namespace stillpoint::engine
