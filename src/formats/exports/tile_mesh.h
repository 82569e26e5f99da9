#pragma once

#include <functional>

#include "formats/exports/simplify.h"
#include "ground/ground.h"

namespace stillpoint::engine::tiles {

/// The mesh of one tile, of either format. Its vertices are on the exact ground.
struct TileMesh {
  static constexpr int steps = 64;
  /// With a ring around the tile, for the normals.
  static constexpr int side = steps + 3;

  /// `sites` are in rows, from the ring's corner on. With `sea`, its surface takes the place of its floor.
  TileMesh(const Ground& ground, std::span<const Site> sites, bool sea, double error);

  /// Adds vertices between the samples until the mesh is within `limit` meters of the ground there too. `site_at` takes
  /// places on the probes' finer grid, and from then on `triangles.vertices` are on that grid too.
  void refine_to(double limit, const std::function<Site(const glm::ivec2&)>& site_at);

  Triangles triangles;
  // Of each vertex, in the body's frame.
  std::vector<double> heights;
  std::vector<glm::dvec3> points;
  std::vector<glm::dvec3> normals;

 private:
  /// At a place that is counted in the tile's steps, and may be between samples.
  [[nodiscard]] glm::dvec3 normal_at(const glm::dvec2& at) const;
  void renumber_by_first_use();

  const Ground& ground_;
  bool sea_;
  double error_;
  // These are of every sample, the ring included.
  std::vector<Site> sites_;
  std::vector<double> samples_;
  std::vector<glm::dvec3> grid_;
};

}  // namespace stillpoint::engine::tiles
