#pragma once

#include "ground/lod/bintree.h"
#include "ground/lod/bintree_mesh.h"

namespace stillpoint::engine {

/// ROAM's bounding volume for the ground of a triangle. The finer triangles from which ROAM would build it do not exist
/// yet, so it is estimated from the ground at the midpoints of the edges.
struct Wedgie {
  glm::dvec3 center{0.0};
  float radius = 0.0F;     ///< The distance from the center to the farthest corner.
  float thickness = 0.0F;  ///< The largest vertical distance between the triangle and the ground.
  float low = 0.0F;        ///< `low` and `high` are the range of the sampled heights.
  float high = 0.0F;
};

/// Evaluates the ground at a bintree's vertices, in one batch for each detail level. A finer level has more octaves, so
/// a vertex is evaluated again when its triangles change. Otherwise it would stand out from them as a spike.
class BintreeGround {
 public:
  static constexpr double max_exaggeration = 1000.0;

  /// Throws an `Error` if the exaggeration is out of range, or would sink the lowest ground to the body's center.
  BintreeGround(Ground ground, double exaggeration);

  [[nodiscard]] const Ground& ground() const { return ground_; }
  [[nodiscard]] double exaggeration() const { return exaggeration_; }
  void set_ground(const Ground& ground) { ground_ = ground; }

  /// Computes the vertices' heights, either exactly or with the octaves of their detail levels.
  void compute_heights(const Bintree& tree, std::span<const int> vertices, bool exact = false);
  /// Estimates the wedgies of triangles whose corners already have heights.
  [[nodiscard]] std::vector<Wedgie> measure(const Bintree& tree, std::span<const int> triangles) const;
  /// Computes the colors and normals of the vertices whose heights were computed since the last call.
  void shade(const Bintree& tree);

  /// Copies the vertices that are in use to a mesh, and returns each tree vertex's index in the mesh.
  std::vector<std::uint32_t> copy_vertices(const Bintree& tree, BintreeMesh& mesh) const;

 private:
  Ground ground_;
  double exaggeration_;
  std::vector<BintreeMesh::Vertex> vertices_;
  std::vector<int> unshaded_;
};

/// The largest number of triangles in one mesh. Building such a mesh takes 2 GB.
inline constexpr int max_bintree_triangles = 1 << 23;

/// Returns a mesh of the whole body, with each root split `level` times and each vertex on the exact ground. Throws an
/// `Error` if it would have more than `max_bintree_triangles`.
BintreeMesh uniform_mesh(const Ground& ground, int level, double exaggeration = 1.0);

}  // namespace stillpoint::engine
