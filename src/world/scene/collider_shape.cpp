#include "world/scene/collider_shape.h"

#include <algorithm>

#include "base/checks.h"
#include "base/errors.h"
#include "base/space/attitude.h"
#include "formats/models/solid_models.h"

namespace stillpoint::engine {
namespace {

void include_points(std::span<const glm::dvec3> points, Geometry& geometry) {
  for (const glm::dvec3& point : points) {
    geometry.bounds.include(check_length("a point of the shape", point, ColliderShape::max_size));
    geometry.outer_radius = std::max(geometry.outer_radius, glm::length(point));
  }
}

void check_count(std::string_view what, std::size_t count, std::size_t limit) {
  if (count > limit) throw_error("the shape has {} {}, which is past the limit of {}: simplify it", count, what, limit);
}

/// Returns the shape of a part, with a hull from `known` if that has the same points.
ColliderShape shape_of(const Part& part, const Geometry* known) {
  for (std::size_t k = 0; known != nullptr && part.form == Form::hull && k < known->parts.size(); ++k) {
    if (known->hulls[k] && known->parts[k].points == part.points)
      return {.form = Form::hull, .geometry = known->hulls[k]};
  }
  if (part.form == Form::mesh || part.form == Form::compound)
    throw_error("a part cannot be a {}: make it a hull or a simple form", name_of(part.form));
  ColliderShape shape = ColliderShape::of(part);
  shape.check();
  return shape;
}

}  // namespace

std::string_view name_of(Form form) { return form_names.at(std::ranges::find(all_forms, form) - all_forms.begin()); }

ColliderShape ColliderShape::hull(std::span<const glm::dvec3> points) {
  check_count("points", points.size(), max_points);
  for (const glm::dvec3& point : points) check_length("a point of the shape", point, max_size);
  const auto geometry = std::make_shared<Geometry>();
  const Polyhedron& solid = geometry->hull.emplace(points);
  check_range("the thickness of the hull", 2.0 * solid.inner_radius, min_size, 2.0 * max_size);
  geometry->points = solid.points;
  geometry->pieces = {Convex::of(solid)};
  include_points(solid.points, *geometry);
  return {.form = Form::hull, .geometry = geometry};
}

ColliderShape ColliderShape::mesh(std::vector<glm::dvec3> points, std::vector<std::uint32_t> triangles) {
  check_count("points", points.size(), max_points);
  check_count("triangles", triangles.size() / 3, max_triangles);
  if (triangles.empty() || triangles.size() % 3 != 0)
    throw_error("the mesh has {} indices: give three for each triangle, or give a model", triangles.size());
  if (const std::uint32_t last = std::ranges::max(triangles); last >= points.size())
    throw_error("a triangle uses point {}, and the mesh has {} points, counted from 0", last, points.size());
  const auto geometry = std::make_shared<Geometry>();
  include_points(points, *geometry);
  geometry->mesh = std::make_shared<Model>(faceted_model(points, triangles));
  if (geometry->mesh->triangles(0) == 0) throw Error("no triangle of the mesh has an area: check its points");
  geometry->points = std::move(points);
  geometry->triangles = std::move(triangles);
  return {.form = Form::mesh, .geometry = geometry};
}

ColliderShape ColliderShape::compound(std::vector<Part> parts, const Geometry* known) {
  if (parts.empty()) throw Error("a compound needs at least one part");
  check_count("parts", parts.size(), max_parts);
  const auto geometry = std::make_shared<Geometry>();
  for (Part& given : parts) {
    const ColliderShape shape = shape_of(given, known);
    Part& part = geometry->parts.emplace_back(shape.as_part());
    part.position = vec3_of(check_length("a part's position", vector_of(given.position), max_size));
    for (const double angle : {given.attitude.heading, given.attitude.pitch, given.attitude.roll})
      check_range("an angle of a part", angle, -1e9, 1e9);
    part.attitude = given.attitude;
    part.mass = check_range("a part's mass", given.mass, 0.0, 1e15);
    part.fuel = check_range("a part's fuel", given.fuel, 0.0, 1e15);
    if (part.fuel > 0.0 && part.fuel >= part.mass)
      throw_error("a part's {} kg of fuel count toward its mass of {} kg: give it more mass", part.fuel, part.mass);
    if (given.name.size() > 256) throw Error("a part's name is past the limit of 256 bytes: shorten it");
    part.name = std::move(given.name);
    part.color = given.color;
    if (part.color) check_color({(*part.color)[0], (*part.color)[1], (*part.color)[2]});

    const Convex piece = (shape.geometry ? shape.geometry->pieces.front() : shape.convex())
                             .placed(local_from_object(part.attitude), vector_of(part.position));
    geometry->pieces.push_back(piece);
    geometry->hulls.push_back(shape.geometry);
    const auto corner = [&](double sign) {
      return glm::dvec3(piece.extent({sign, 0, 0}), piece.extent({0, sign, 0}), piece.extent({0, 0, sign})) * sign;
    };
    geometry->bounds.include({corner(-1.0), corner(1.0)});
    geometry->outer_radius = std::max(geometry->outer_radius, glm::length(piece.center) + piece.outer_radius());
  }
  return {.form = Form::compound, .geometry = geometry};
}

ColliderShape ColliderShape::of(const Part& part) {
  const Part unset;
  const auto given_or = [](double value, double absent, double otherwise) {
    return value == absent ? otherwise : value;
  };
  Form form = part.form;
  if (form == Form::automatic) {
    form = !part.points.empty()          ? Form::hull
           : part.size != unset.size     ? Form::box
           : part.height != unset.height ? Form::capsule
                                         : Form::sphere;
  }
  if (std::ranges::count(all_forms, form) == 0) throw Error("the form is none of its named values");
  if (form == Form::hull) {
    std::vector<glm::dvec3> points;
    points.reserve(part.points.size());
    for (const Vec3& point : part.points) points.push_back(vector_of(point));
    return hull(points);
  }
  if (!part.points.empty()) throw_error("points are for a hull or a mesh, and this is a {}", name_of(form));
  const auto side = [&](double value) { return given_or(value, unset.size.x, 1.0); };
  return {form,
          given_or(part.radius, unset.radius, form == Form::capsule ? 0.3 : 0.5),
          given_or(part.height, unset.height, 1.8),
          {side(part.size.x), side(part.size.y), side(part.size.z)}};
}

Aabb<glm::dvec3> ColliderShape::bounds() const {
  if (geometry) return geometry->bounds;
  const Convex piece = convex();
  return {-piece.half_size - piece.radius, piece.half_size + piece.radius};
}

Part ColliderShape::as_part() const {
  Part part{.form = form, .radius = radius, .height = height, .size = vec3_of(size)};
  if (!geometry) return part;
  for (const glm::dvec3& point : geometry->points) part.points.push_back(vec3_of(point));
  return part;
}

void ColliderShape::check() const {
  if (std::ranges::count(all_forms, form) == 0) throw Error("the form is none of its named values");
  if (geometry) return;
  if (form == Form::hull || form == Form::compound)
    throw_error("the {} has no {}: give some", name_of(form), form == Form::hull ? "points" : "parts");
  if (form == Form::box || form == Form::mesh) {
    for (int axis = 0; axis < 3; ++axis) check_range("a side of the box", size[axis], min_size, max_size);
  } else {
    if (size != ColliderShape().size) throw Error("a size is for a box: make the form a box, or give a radius");
    check_range("the radius", radius, min_size, max_size / 2);
  }
  if (form == Form::capsule)
    check_range("the capsule's height, with its two round ends,", height, 2 * radius, max_size);
  if (form == Form::cylinder) check_range("the cylinder's height", height, min_size, max_size);
}

}  // namespace stillpoint::engine
