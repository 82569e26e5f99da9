#include "world/collision/convex_hull.h"

#include <LinearMath/btConvexHullComputer.h>

namespace stillpoint::engine {

ModelPart convex_hull(const Model& model) {
  std::vector<glm::vec3> points;
  for (const ModelPart& part : model.parts) {
    for (const std::uint32_t index : part.levels.front()) points.push_back(part.vertices[index].position);
  }
  return convex_hull(points);
}

ModelPart convex_hull(std::span<const glm::vec3> points) {
  btConvexHullComputer computer;
  computer.compute(&points.front().x, sizeof(glm::vec3), static_cast<int>(points.size()), 0.0, 0.0);
  ModelPart hull{.levels = {{}}};
  // Bullet rounds its own copies of the vertices to a grid.
  for (int k = 0; k < computer.vertices.size(); ++k)
    hull.vertices.push_back({points[computer.original_vertex_index[k]]});
  for (int face = 0; face < computer.faces.size(); ++face) {
    const btConvexHullComputer::Edge* const first = &computer.edges[computer.faces[face]];
    for (const auto* edge = first->getNextEdgeOfFace(); edge->getTargetVertex() != first->getSourceVertex();
         edge = edge->getNextEdgeOfFace()) {
      for (const int corner : {first->getSourceVertex(), edge->getSourceVertex(), edge->getTargetVertex()})
        hull.levels.front().push_back(static_cast<std::uint32_t>(corner));
    }
  }
  return hull;
}

}  // namespace stillpoint::engine
