#include "world/collision/convex.h"

#include <algorithm>

#include "base/space/trigonometry.h"

namespace stillpoint::engine {
namespace {

constexpr double half_root_two = 0.7071067811865476;

int largest_axis(const glm::dvec3& v) { return v.x >= v.y && v.x >= v.z ? 0 : v.y >= v.z ? 1 : 2; }

/// Returns the unit vector across a cylinder's axis that is nearest to a direction on the cylinder's own axes.
glm::dvec3 outward_of(const glm::dvec3& direction) {
  const double across = std::sqrt(direction.x * direction.x + direction.y * direction.y);
  return across > 1e-9 * std::abs(direction.z) && across > 0.0 ? glm::dvec3(direction.x, direction.y, 0.0) / across
                                                               : glm::dvec3(1.0, 0.0, 0.0);
}

const Polyhedron::Face& face_toward(const Polyhedron& hull, const glm::dvec3& direction) {
  return *std::ranges::max_element(hull.faces, {},
                                   [&](const Polyhedron::Face& face) { return glm::dot(face.normal, direction); });
}

}  // namespace

Convex Convex::of(const Triangle& triangle) {
  const glm::dvec3 middle = (triangle.a + triangle.b + triangle.c) / 3.0;
  return {.kind = Kind::triangle,
          .center = middle,
          .axes = {triangle.a - middle, triangle.b - middle, triangle.c - middle}};
}

double Convex::outer_radius() const {
  if (kind == Kind::triangle) return std::max({glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])});
  if (kind == Kind::cylinder) return glm::length(glm::dvec2(half_size.x, half_size.z));
  return kind == Kind::hull ? hull->outer_radius : glm::length(half_size) + radius;
}

double Convex::inner_radius() const {
  return kind == Kind::hull ? hull->inner_radius : RoundedBox{half_size, radius}.inner_radius();
}

glm::dvec3 Convex::support(const glm::dvec3& direction) const {
  const glm::dvec3 own = direction * axes;
  const auto toward = [&](int axis) { return own[axis] < 0.0 ? -half_size[axis] : half_size[axis]; };
  if (kind == Kind::box) return axes * glm::dvec3(toward(0), toward(1), toward(2));
  if (kind == Kind::triangle) return axes[largest_axis(own)];
  if (kind == Kind::cylinder) return axes * (outward_of(own) * half_size.x + glm::dvec3(0.0, 0.0, toward(2)));
  return axes *
         *std::ranges::max_element(hull->vertices, {}, [&](const glm::dvec3& vertex) { return glm::dot(vertex, own); });
}

glm::dvec3 Convex::face_normal(const glm::dvec3& direction) const {
  const auto facing = [&](const glm::dvec3& normal) { return glm::dot(normal, direction) < 0.0 ? -normal : normal; };
  if (kind == Kind::triangle) return facing(Triangle{axes[0], axes[1], axes[2]}.normal());
  const glm::dvec3 own = direction * axes;
  if (kind == Kind::hull) return axes * face_toward(*hull, own).normal;
  if (kind == Kind::cylinder) return std::abs(own.z) > half_root_two ? facing(axes[2]) : glm::dvec3(0.0);
  return half_size.x > 0.0 && half_size.y > 0.0 ? facing(axes[largest_axis(glm::abs(own))]) : glm::dvec3(0.0);
}

void Convex::feature(const glm::dvec3& direction, Feature& result) const {
  const glm::dvec3 own = direction * axes;
  const auto add = [&](const glm::dvec3& point) { result.points[result.count++] = center + axes * point; };
  result.count = 0;
  result.normal = face_normal(direction);
  const bool is_face = result.normal != glm::dvec3(0.0);
  if (kind == Kind::triangle) {
    for (int k = 0; k < 3; ++k) result.points[result.count++] = center + axes[k];
  } else if (kind == Kind::hull) {
    for (const int corner : face_toward(*hull, own).corners) add(hull->vertices[corner]);
  } else if (kind == Kind::cylinder && is_face) {
    // The octagon begins at the lowest point of the rim, except on a cap that lies flat, where that point is erratic.
    glm::dvec3 spoke = (std::abs(own.z) > 0.9999 ? glm::dvec3(1.0, 0.0, 0.0) : outward_of(own)) * half_size.x;
    for (int k = 0; k < 8; ++k) {
      add({spoke.x, spoke.y, std::copysign(half_size.z, own.z)});
      spoke = glm::dvec3(spoke.x - spoke.y, spoke.x + spoke.y, 0.0) * half_root_two;
    }
  } else if (is_face) {
    const int axis = largest_axis(glm::abs(own));
    for (const glm::dvec2& around : {glm::dvec2(-1, -1), glm::dvec2(1, -1), glm::dvec2(1, 1), glm::dvec2(-1, 1)}) {
      glm::dvec3 corner;
      corner[axis] = std::copysign(1.0, own[axis]);
      corner[(axis + 1) % 3] = around.x;
      corner[(axis + 2) % 3] = around.y;
      add(corner * half_size);
    }
  } else {
    const glm::dvec3 side = kind == Kind::cylinder ? outward_of(own) * half_size.x : glm::dvec3(0.0);
    const glm::dvec3 end = kind == Kind::cylinder ? glm::dvec3(0.0, 0.0, half_size.z) : half_size;
    add(side + end);
    if (!is_sphere()) add(side - end);
  }
}

SurfaceDistance Convex::gap(const glm::dvec3& point) const {
  if (kind == Kind::triangle) return Triangle{axes[0], axes[1], axes[2]}.gap(point - center);
  const glm::dvec3 own = (point - center) * axes;
  if (kind == Kind::cylinder) {
    // In the plane through its axis and the point, a cylinder is a rectangle.
    const glm::dvec3 outward = outward_of(own);
    const SurfaceDistance flat =
        RoundedBox{{half_size.x, HUGE_VAL, half_size.z}}.gap({glm::dot(own, outward), 0.0, own.z});
    return {flat.distance, axes * (outward * flat.normal.x + glm::dvec3(0.0, 0.0, flat.normal.z))};
  }
  const SurfaceDistance surface = kind == Kind::hull ? hull->gap(own) : RoundedBox{half_size, radius}.gap(own);
  return {surface.distance, axes * surface.normal};
}

double Convex::volume() const {
  if (kind == Kind::hull) return hull->volume;
  if (kind == Kind::cylinder) return 2.0 * pi * half_size.x * half_size.x * half_size.z;
  if (radius == 0.0) return 8.0 * half_size.x * half_size.y * half_size.z;
  return pi * radius * radius * (4.0 / 3.0 * radius + 2.0 * half_size.z);
}

glm::dmat3 Convex::unit_inertia() const {
  if (kind == Kind::hull) return axes * hull->unit_inertia * glm::transpose(axes);
  const glm::dvec3 squared = half_size * half_size;
  glm::dvec3 moments = glm::dvec3(squared.y + squared.z, squared.x + squared.z, squared.x + squared.y) / 3.0;
  if (kind == Kind::cylinder) {
    moments = {glm::dvec2(squared.x / 4 + squared.z / 3), squared.x / 2};
  } else if (radius > 0.0) {
    const double half = half_size.z;
    const double ends = 2.0 * radius / (2.0 * radius + 3.0 * half);
    const double across =
        glm::mix(radius * radius / 4 + squared.z / 3, 0.4 * radius * radius + half * (half + 0.75 * radius), ends);
    moments = {across, across, radius * radius * glm::mix(0.5, 0.4, ends)};
  }
  return glm::dmat3(axes[0] * moments.x, axes[1] * moments.y, axes[2] * moments.z) * glm::transpose(axes);
}

double Convex::projected_area(const glm::dvec3& direction) const {
  const glm::dvec3 own = direction * axes;
  const double across = glm::length(glm::dvec2(own));
  if (kind == Kind::cylinder) return half_size.x * (pi * half_size.x * std::abs(own.z) + 4.0 * half_size.z * across);
  if (radius > 0.0) return radius * (pi * radius + 4.0 * half_size.z * across);
  if (kind == Kind::box) return volume() * glm::dot(glm::abs(own), 0.5 / half_size);
  double area = 0.0;
  for (const Polyhedron::Face& face : hull->faces) {
    const glm::dvec3& first = hull->vertices[face.corners[0]];
    for (std::size_t k = 2; k < face.corners.size() && glm::dot(face.normal, own) > 0.0; ++k)
      area += glm::dot(glm::cross(hull->vertices[face.corners[k - 1]] - first, hull->vertices[face.corners[k]] - first),
                       own);
  }
  return area / 2;
}

std::pair<const Polyhedron*, glm::dvec3> Convex::polyhedron() const {
  if (kind == Kind::hull) return {hull, glm::dvec3(1.0)};
  if (kind == Kind::cylinder) return {&Polyhedron::prism(), half_size};
  if (radius == 0.0) return {&Polyhedron::cube(), half_size};
  return {&Polyhedron::prism(), {radius, radius, half_size.z + radius * 2 / 3}};
}

}  // namespace stillpoint::engine
