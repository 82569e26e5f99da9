#include "world/collision/polyhedron.h"

#include <algorithm>
#include <numeric>

#include "base/range.h"
#include "base/space/rotation.h"
#include "base/space/trigonometry.h"
#include "formats/models/solid_models.h"
#include "world/collision/convex_hull.h"

namespace stillpoint::engine {
namespace {

/// Points that are within this share of a hull's size from a plane are on it.
constexpr double flatness = 1e-5;

/// Returns the outward planes of the hull of some points, without their corners.
std::vector<Polyhedron::Face> planes_of(std::span<const glm::dvec3> points) {
  const std::vector<glm::vec3> narrowed(points.begin(), points.end());
  const ModelPart hull = convex_hull(narrowed);
  std::vector<Polyhedron::Face> planes;
  const std::vector<std::uint32_t>& indices = hull.levels.front();
  for (std::size_t k = 0; k < indices.size(); k += 3) {
    const auto corner = [&](std::size_t n) { return glm::dvec3(hull.vertices[indices[k + n]].position); };
    const glm::dvec3 front = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
    if (front == glm::dvec3(0.0)) continue;
    Polyhedron::Face& plane = planes.emplace_back(Polyhedron::Face{glm::normalize(front), -HUGE_VAL, {}});
    for (const glm::dvec3& point : points) plane.offset = std::max(plane.offset, glm::dot(plane.normal, point));
  }
  return planes;
}

/// Chooses a hull's vertices as Quickhull does: starting from a tetrahedron, it keeps adding the point that is farthest
/// outside. Returns their indices in ascending order. Of few enough points, it keeps all.
std::vector<std::size_t> choose_vertices(std::span<const glm::dvec3> points, double size) {
  std::vector<std::size_t> chosen;
  std::vector<glm::dvec3> corners;
  const auto add_farthest = [&](const auto& distance) {
    const auto farthest = std::ranges::max_element(points, {}, distance);
    if (!(distance(*farthest) > flatness * size)) return false;
    chosen.push_back(farthest - points.begin());
    corners.push_back(*farthest);
    return true;
  };
  const auto from_line = [&](const glm::dvec3& point) {
    return glm::length(glm::cross(point - corners[0], glm::normalize(corners[1] - corners[0])));
  };
  const auto from_plane = [&](const glm::dvec3& point) {
    return std::abs(glm::dot(point - corners[0], Triangle{corners[0], corners[1], corners[2]}.normal()));
  };
  if (!add_farthest([](const glm::dvec3& point) { return glm::length(point); }) ||
      !add_farthest([&](const glm::dvec3& point) { return glm::distance(point, corners[0]); }) ||
      !add_farthest(from_line) || !add_farthest(from_plane))
    throw Error("the points of a hull lie in one plane: give it some thickness");
  if (points.size() <= Polyhedron::max_vertices) {
    chosen.resize(points.size());
    std::iota(chosen.begin(), chosen.end(), 0);
    return chosen;
  }
  while (chosen.size() < Polyhedron::max_vertices) {
    const std::vector<Polyhedron::Face> planes = planes_of(corners);
    const auto outside = [&](const glm::dvec3& point) {
      double distance = -HUGE_VAL;
      for (const Polyhedron::Face& plane : planes)
        distance = std::max(distance, glm::dot(plane.normal, point) - plane.offset);
      return distance;
    };
    if (!add_farthest(outside)) break;
  }
  std::ranges::sort(chosen);
  return chosen;
}

/// Sorts the corners of a face counter-clockwise, and drops those that are inside it or on an edge.
void make_convex(std::span<const glm::dvec3> vertices, double size, Polyhedron::Face& face) {
  std::vector<int>& corners = face.corners;
  const glm::dmat3 axes = axes_around(face.normal);
  std::ranges::sort(corners, {},
                    [&](int k) { return std::pair(glm::dot(vertices[k], axes[0]), glm::dot(vertices[k], axes[1])); });
  // This is Andrew's monotone chain.
  std::vector<int> chain;
  for (int half = 0; half < 2; ++half) {
    const std::size_t start = chain.size();
    for (const int next : corners) {
      const auto turn = [&] {
        const glm::dvec3& from = vertices[chain[chain.size() - 2]];
        return glm::dot(glm::cross(vertices[chain.back()] - from, vertices[next] - from), face.normal);
      };
      while (chain.size() >= start + 2 && turn() <= 1e-14 * size * size) chain.pop_back();
      chain.push_back(next);
    }
    chain.pop_back();
    std::ranges::reverse(corners);
  }
  corners = std::move(chain);
}

/// Returns the faces of a hull, with coplanar triangles merged so that an object rests on the whole of a face.
std::vector<Polyhedron::Face> faces_of(std::span<const glm::dvec3> vertices, double size) {
  std::vector<Polyhedron::Face> faces;
  for (Polyhedron::Face& face : planes_of(vertices)) {
    for (int k = 0; k < std::ssize(vertices); ++k) {
      if (glm::dot(face.normal, vertices[k]) >= face.offset - 10 * flatness * size) face.corners.push_back(k);
    }
    make_convex(vertices, size, face);
    const auto is_part_of = [](const Polyhedron::Face& part, const Polyhedron::Face& whole) {
      return glm::dot(whole.normal, part.normal) > 0.0 &&
             std::ranges::all_of(part.corners, [&](int k) { return std::ranges::count(whole.corners, k) > 0; });
    };
    if (face.corners.size() < 3 ||
        std::ranges::any_of(faces, [&](const auto& other) { return is_part_of(face, other); }))
      continue;
    std::erase_if(faces, [&](const auto& other) { return is_part_of(other, face); });
    faces.push_back(std::move(face));
  }
  return faces;
}

}  // namespace

Polyhedron::Polyhedron(std::span<const glm::dvec3> given) {
  if (given.size() < 4) throw Error("a hull needs at least 4 points: add some, or give a model");
  Aabb<glm::dvec3> bounds;
  for (const glm::dvec3& point : given) bounds.include(point);
  std::vector<glm::dvec3> centered;
  for (const glm::dvec3& point : given) centered.push_back(point - bounds.center());
  const double size = glm::length(bounds.size());
  for (const std::size_t k : choose_vertices(centered, size)) {
    points.push_back(given[k]);
    vertices.push_back(centered[k]);
  }
  faces = faces_of(vertices, size);

  // The moments are sums over the tetrahedra between the origin and each triangle.
  std::vector<std::uint32_t> triangles;
  glm::dmat3 covariance(0.0);
  for (const Face& face : faces) {
    for (std::size_t k = 2; k < face.corners.size(); ++k) {
      const std::array corners{face.corners[0], face.corners[k - 1], face.corners[k]};
      triangles.insert(triangles.end(), corners.begin(), corners.end());
      const glm::dmat3 edges(vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]);
      const double share = glm::determinant(edges) / 6.0;
      const glm::dvec3 sum = edges * glm::dvec3(1.0);
      volume += share;
      centroid += sum * (share / 4.0);
      covariance += (edges * glm::transpose(edges) + glm::outerProduct(sum, sum)) * (share / 20.0);
    }
  }
  if (!(volume > 0.0)) throw Error("the points of a hull lie in one plane: give it some thickness");
  centroid /= volume;
  covariance = covariance / volume - glm::outerProduct(centroid, centroid);
  unit_inertia = glm::dmat3(covariance[0][0] + covariance[1][1] + covariance[2][2]) - covariance;
  for (glm::dvec3& vertex : vertices) {
    vertex -= centroid;
    half_size = glm::max(half_size, glm::abs(vertex));
    outer_radius = std::max(outer_radius, glm::length(vertex));
  }
  for (Face& face : faces) {
    face.offset -= glm::dot(face.normal, centroid);
    inner_radius = std::min(inner_radius, face.offset);
  }
  centroid += bounds.center();
  model = std::make_shared<Model>(faceted_model(vertices, triangles));
}

const Polyhedron& Polyhedron::cube() {
  static const Polyhedron solid = [] {
    std::array<glm::dvec3, 8> corners{};
    for (int k = 0; k < 8; ++k) corners[k] = 2.0 * glm::dvec3(k & 1, (k >> 1) & 1, k >> 2) - 1.0;
    return Polyhedron(corners);
  }();
  return solid;
}

const Polyhedron& Polyhedron::prism() {
  static const Polyhedron solid = [] {
    constexpr int sides = 24;
    std::vector<glm::dvec3> corners;
    for (int side = 0; side < sides; ++side) {
      const SinCos angle = sin_cos(360.0 * side / sides);
      for (const double z : {-1.0, 1.0}) corners.emplace_back(angle.cos, angle.sin, z);
    }
    return Polyhedron(corners);
  }();
  return solid;
}

SurfaceDistance Polyhedron::gap(const glm::dvec3& point) const {
  SurfaceDistance inside{-HUGE_VAL};
  SurfaceDistance outside{HUGE_VAL};
  for (const Face& face : faces) {
    const double height = glm::dot(face.normal, point) - face.offset;
    if (height > inside.distance) inside = {height, face.normal};
    for (std::size_t k = 2; k < face.corners.size() && height > 0.0 && height < outside.distance; ++k) {
      const Triangle triangle{vertices[face.corners[0]], vertices[face.corners[k - 1]], vertices[face.corners[k]]};
      if (const SurfaceDistance own = triangle.gap(point); own.distance < outside.distance) outside = own;
    }
  }
  // Over a face, the plane is the better measure, because the face's corners are only nearly on it.
  return inside.distance <= 0.0 || outside.distance <= inside.distance + 10 * flatness * outer_radius ? inside
                                                                                                      : outside;
}

}  // namespace stillpoint::engine
