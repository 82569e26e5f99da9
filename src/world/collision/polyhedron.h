#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/space/convex.h"

namespace stillpoint::engine {

struct Model;

/// An immutable convex polyhedron. Its vertices and planes are relative to its centroid.
struct Polyhedron {
  static constexpr std::size_t max_vertices = 64;

  struct Face {
    glm::dvec3 normal;
    double offset;             ///< The distance from the centroid to the face's plane.
    std::vector<int> corners;  ///< Indices of vertices, counter-clockwise from outside.
  };

  /// Makes the convex hull of some points. A hull with more than `max_vertices` keeps those that add the most to it.
  /// Throws an `Error` if the points have no volume.
  explicit Polyhedron(std::span<const glm::dvec3> given);

  /// These solids extend from -1 to 1 on each axis. The prism stands for a cylinder along z.
  static const Polyhedron& cube();
  static const Polyhedron& prism();

  [[nodiscard]] SurfaceDistance gap(const glm::dvec3& point) const;

  std::vector<glm::dvec3> points;  ///< The given points that were kept. They make the same polyhedron again.
  glm::dvec3 centroid{0.0};        ///< In the coordinates of `points`.
  std::vector<glm::dvec3> vertices;
  std::vector<Face> faces;
  glm::dvec3 half_size{0.0};  ///< A box of this half size around the centroid contains the vertices.
  double inner_radius = HUGE_VAL;
  double outer_radius = 0.0;
  double volume = 0.0;
  glm::dmat3 unit_inertia{0.0};        ///< The inertia tensor for each kilogram.
  std::shared_ptr<const Model> model;  ///< Its faces, for drawing.
};

}  // namespace stillpoint::engine
