#pragma once

#include "formats/exports/mesh/simplify.h"

namespace stillpoint::engine::tiles {

/// An exact height at a grid point, and how many meters a mesh may differ from it.
struct Probe {
  glm::ivec2 at{0};
  double height = 0.0;
  double tolerance = 0.0;
};

struct Probes {
  /// The vertices that the tile's outline needs. They depend only on the heights along an edge, so two neighboring
  /// tiles find the same vertices and meet without a crack.
  std::vector<Probe> border;
  std::vector<Probe> inner;
};

/// Inserts probes into a mesh as vertices until the mesh is within the tolerance of all other probes, or has
/// `max_vertices`. This is Garland and Heckbert's greedy insertion, with Delaunay flips around each new vertex.
///
/// `heights` has one entry for each vertex. The border probes are on the mesh's outline, and all of them are inserted.
/// The inner probes are strictly inside it. Existing vertices keep their order, and new ones follow them.
void refine(Triangles& mesh, std::vector<double>& heights, const Probes& probes, std::size_t max_vertices);

}  // namespace stillpoint::engine::tiles
