#pragma once

#include "ground/lod/bintree.h"
#include "ground/lod/bintree_mesh.h"

namespace stillpoint::engine {

/// ROAM's bound on the ground of a triangle. Nothing finer exists yet to build it from, so it is an estimate from the
/// ground at the middles of the edges.
struct Wedgie {
  glm::dvec3 center{0.0};
  float radius = 0.0F;     ///< Of the corners, from the center.
  float thickness = 0.0F;  ///< How far the ground is from the triangle, straight up.
  float low = 0.0F;        ///< Of the heights that were seen.
  float high = 0.0F;
};

/// The ground on a bintree's vertices, evaluated in a batch for each grade. A finer grade has more octaves, so a vertex
/// is evaluated again as its triangles change: left as it was, it would stand out of them as a needle.
class BintreeGround {
 public:
  static constexpr double max_exaggeration = 1000.0;

  /// Throws if the exaggeration is past its limit, or would sink the lowest ground to the body's center.
  BintreeGround(Ground ground, double exaggeration);

  [[nodiscard]] const Ground& ground() const { return ground_; }
  [[nodiscard]] double exaggeration() const { return exaggeration_; }
  void set_ground(const Ground& ground) { ground_ = ground; }

  /// Gives vertices their heights: exact ones, or those of their grades.
  void raise(const Bintree& tree, std::span<const int> vertices, bool exact = false);
  /// Of triangles whose corners are raised.
  [[nodiscard]] std::vector<Wedgie> measure(const Bintree& tree, std::span<const int> triangles) const;
  /// Gives the vertices that were raised since the last call their colors and normals.
  void shade(const Bintree& tree);

  /// Gives a mesh the tree's vertices, and says which number each has there.
  std::vector<std::uint32_t> copy_vertices(const Bintree& tree, BintreeMesh& mesh) const;

 private:
  Ground ground_;
  double exaggeration_;
  std::vector<BintreeMesh::Vertex> vertices_;
  std::vector<int> unshaded_;
};

/// The most triangles in one mesh, which then takes 2 GB to make.
inline constexpr int max_bintree_triangles = 1 << 23;

/// The whole body, with each root split `level` times and each vertex on the exact ground. Throws if that would be
/// over `max_bintree_triangles`.
BintreeMesh even_mesh(const Ground& ground, int level, double exaggeration = 1.0);

}  // namespace stillpoint::engine
