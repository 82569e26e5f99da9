#pragma once

#include "terrain/ground.h"
#include "tiles/simplify.h"

namespace stillpoint::engine::tiles {

/// The mesh of one tile, of either format. Its vertices are on the exact ground.
struct TileMesh {
  static constexpr int steps = 64;
  /// With a ring around the tile, for the normals.
  static constexpr int side = steps + 3;

  /// `sites` are in rows, from the ring's corner on. With `sea`, its surface takes the place of its floor.
  TileMesh(const Ground& ground, std::span<const Site> sites, bool sea, double error);

  Triangles triangles;
  // Of each vertex, in the body's frame.
  std::vector<double> heights;
  std::vector<glm::dvec3> points;
  std::vector<glm::dvec3> normals;
};

}  // namespace stillpoint::engine::tiles
