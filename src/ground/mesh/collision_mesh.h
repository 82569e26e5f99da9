#pragma once

#include "base/space/region.h"
#include "ground/ground.h"

namespace stillpoint::engine {

/// A region's ground as a grid of triangles, with every vertex on the exact ground.
struct RegionMesh {
  static constexpr double max_vertices = 1 << 22;

  Position origin;  ///< The origin is on the ground at the region's center.
  glm::dmat3 body_from_local{1.0};
  int columns = 0;
  int rows = 0;
  std::vector<glm::vec3> vertices;     ///< Meters east, north and up of the origin, in rows from the south-west.
  std::vector<std::uint32_t> indices;  ///< The triangles, counter-clockwise from above.
  double error = 0.0;                  ///< All of the ground is within this many meters of the triangles.
};

/// Builds a mesh whose vertices are at most `spacing` apart along the region's middle row and column. Throws an `Error`
/// if it would have more than `max_vertices`.
///
/// The error is measured on a grid twice as fine, plus a bound on how far the ground can deviate between those samples.
RegionMesh collision_mesh(const Ground& ground, const Region& region, double spacing);
/// Builds the mesh of a cell, with `steps` quads along each side. Its rows run along the cell's i instead of east.
RegionMesh collision_mesh(const Ground& ground, const Cell& cell, int steps);

}  // namespace stillpoint::engine
