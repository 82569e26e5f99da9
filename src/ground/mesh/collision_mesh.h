#pragma once

#include "base/space/region.h"
#include "ground/ground.h"

namespace stillpoint::engine {

/// A region's ground as a grid of triangles, with every vertex on the exact ground.
struct RegionMesh {
  static constexpr double max_vertices = 1 << 22;

  Position origin;  ///< On the ground, at the region's middle.
  glm::dmat3 body_from_local{1.0};
  int columns = 0;
  int rows = 0;
  std::vector<glm::vec3> vertices;     ///< East, north and up of the origin, in rows from the south-west.
  std::vector<std::uint32_t> indices;  ///< Counter-clockwise from above.
  double error = 0.0;                  ///< All the ground is within this of the triangles, in meters.
};

/// Vertices are at most `spacing` apart along the region's middle row and column. Throws past `max_vertices`.
///
/// The error is measured on a grid twice as fine, and has what the ground can do between those samples added.
RegionMesh collision_mesh(const Ground& ground, const Region& region, double spacing);

}  // namespace stillpoint::engine
