#pragma once

#include "formats/exports/simplify.h"

namespace stillpoint::engine::tiles {

/// A known height, and how far a mesh may be from it.
struct Probe {
  glm::ivec2 at{0};
  double height = 0.0;
  double tolerance = 0.0;
};

/// Adds probes to a mesh as vertices until it is within the tolerance of all the others, or has `most_vertices`. This
/// is Garland and Heckbert's greedy insertion, with Delaunay flips around each new vertex.
///
/// `heights` has one entry for each vertex. The probes in `border` are on the mesh's outline, and all of them are
/// added. Those in `inner` are strictly inside it. Vertices keep their order, and new ones follow them.
void refine(Triangles& mesh, std::vector<double>& heights, std::span<const Probe> border, std::span<const Probe> inner,
            std::size_t most_vertices);

}  // namespace stillpoint::engine::tiles
