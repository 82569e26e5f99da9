#pragma once

#include <array>
#include <string_view>

#include "base/range.h"
#include "stillpoint/object.h"
#include "world/collision/convex.h"

namespace stillpoint::engine {

/// The forms that a checked shape can have, and their names.
inline constexpr std::array all_forms{Form::sphere, Form::box,  Form::capsule, Form::cylinder,
                                      Form::hull,   Form::mesh, Form::compound};
inline constexpr std::array<std::string_view, 7> form_names{"sphere", "box",  "capsule", "cylinder",
                                                            "hull",   "mesh", "compound"};
std::string_view name_of(Form form);

inline glm::dvec3 vector_of(const Vec3& vector) { return {vector.x, vector.y, vector.z}; }
inline Vec3 vec3_of(const glm::dvec3& vector) { return {vector.x, vector.y, vector.z}; }

/// What a hull, a mesh or a compound is made of, on the object's axes. It is immutable, and copies of an object share
/// it.
struct Geometry {
  // These fields are the description, from which the others follow.
  std::vector<glm::dvec3> points;
  std::vector<std::uint32_t> triangles;
  std::vector<Part> parts;  ///< Their forms and dimensions are resolved.

  std::vector<Convex> pieces;                          ///< A hull has one, and a compound has one for each part.
  std::vector<std::shared_ptr<const Geometry>> hulls;  ///< For each part, its own geometry if it is a hull.
  std::optional<Polyhedron> hull;
  std::shared_ptr<const Model> mesh;
  Aabb<glm::dvec3> bounds;
  double outer_radius = 0.0;
};

/// The shape with which an object collides, in meters on the object's own axes.
struct ColliderShape {
  static constexpr double min_size = 0.001;
  static constexpr double max_size = 1e5;
  static constexpr std::size_t max_parts = 256;
  static constexpr std::size_t max_points = 16384;
  static constexpr std::size_t max_triangles = 32768;

  /// These throw an `Error` for a description that is out of range or degenerate.
  static ColliderShape hull(std::span<const glm::dvec3> points);
  static ColliderShape mesh(std::vector<glm::dvec3> points, std::vector<std::uint32_t> triangles);
  /// `known` is a compound whose hulls may be reused.
  static ColliderShape compound(std::vector<Part> parts, const Geometry* known = nullptr);
  /// Resolves the automatic form and the unset dimensions of a part, and ignores its pose.
  static ColliderShape of(const Part& part);

  Form form = Form::sphere;
  double radius = 0.5;   ///< The radius of a sphere, a capsule or a cylinder.
  double height = 1.8;   ///< The whole length of a capsule or a cylinder, along z.
  glm::dvec3 size{1.0};  ///< The side lengths of a box, or of the box around a model's mesh.
  /// It is null for the simple forms, and for a mesh that is the object's model.
  std::shared_ptr<const Geometry> geometry{};

  /// Returns a shape that has no `geometry` as one piece. A model's mesh gives the box around it.
  [[nodiscard]] Convex convex() const {
    if (form == Form::cylinder) return {Convex::Kind::cylinder, {radius, radius, height / 2}};
    if (form == Form::box || form == Form::mesh) return Convex::of(RoundedBox{size / 2.0});
    return Convex::of(RoundedBox{{0.0, 0.0, form == Form::capsule ? height / 2 - radius : 0.0}, radius});
  }
  /// Returns the radius around the origin that contains the shape.
  [[nodiscard]] double outer_radius() const { return geometry ? geometry->outer_radius : convex().outer_radius(); }
  [[nodiscard]] Aabb<glm::dvec3> bounds() const;
  /// Returns a convex shape as a part at the origin.
  [[nodiscard]] Part as_part() const;

  /// Throws an `Error` if a dimension is out of range, or if a shape other than a box has a `size`.
  void check() const;
};

/// How an object's surface behaves in a contact.
struct ContactMaterial {
  double friction = 0.7;
  double restitution = 0.0;
  double rolling_resistance = 0.05;
};

}  // namespace stillpoint::engine
