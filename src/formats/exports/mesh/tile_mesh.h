#pragma once

#include <functional>

#include "formats/exports/mesh/simplify.h"
#include "ground/ground.h"

namespace stillpoint::engine::tiles {

/// The simplified mesh of one tile, for both quantized-mesh and 3D Tiles. Its vertices lie on the exact ground.
struct TileMesh {
  static constexpr int steps = 64;
  /// The number of samples along a side, including a ring around the tile that the normals need.
  static constexpr int side = steps + 3;

  /// `sites` holds `side` rows of `side` sites, starting at the ring's corner. With `sea`, the surface of water
  /// replaces its bed.
  TileMesh(const Ground& ground, std::span<const Site> sites, bool sea, double error);

  /// Adds vertices between the samples until the mesh is within `limit` meters of the ground there too. `site_at` takes
  /// coordinates on the probes' finer grid. After this call, `triangles.vertices` are on that grid too.
  void refine_to(double limit, const std::function<Site(const glm::ivec2&)>& site_at);

  Triangles triangles;
  // These have one element for each vertex. Points and normals are in the body's frame.
  std::vector<double> heights;
  std::vector<glm::dvec3> points;
  std::vector<glm::dvec3> normals;

 private:
  /// Interpolates the normal at a point that is given in the tile's steps, and may lie between samples.
  [[nodiscard]] glm::dvec3 normal_at(const glm::dvec2& at) const;
  void renumber_by_first_use();

  const Ground& ground_;
  bool sea_;
  double error_;
  // These have one element for each sample, including the ring.
  std::vector<Site> sites_;
  std::vector<double> samples_;
  std::vector<glm::dvec3> grid_;
};

}  // namespace stillpoint::engine::tiles
