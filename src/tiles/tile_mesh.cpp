#include "tiles/tile_mesh.h"

#include "tiles/job.h"

namespace stillpoint::engine::tiles {

TileMesh::TileMesh(const Ground& ground, std::span<const Site> sites, bool sea, double error) {
  const Shape& shape = ground.shape();
  std::vector<double> all(sites.size());
  surface_heights(ground, sea, sites, all);
  const auto index = [](int i, int j) { return (j + 1) * side + i + 1; };
  std::vector<float> inner;
  inner.reserve(std::size_t{steps + 1} * (steps + 1));
  glm::dvec2 spacing(0.0);
  for (int j = 0; j <= steps; ++j) {
    inner.insert(inner.end(), &all[index(0, j)], &all[index(steps + 1, j)]);
    const int k = index(steps / 2, j);
    spacing = glm::max(spacing,
                       {glm::distance(sites[k].at, sites[k + 1].at), glm::distance(sites[k].at, sites[k + side].at)});
  }
  triangles = simplify({glm::ivec2(steps), inner, spacing, shape.curvature()}, steps, error);

  std::vector<glm::dvec3> grid(sites.size());
  for (std::size_t k = 0; k < grid.size(); ++k) grid[k] = shape.point({sites[k], all[k]});
  heights.reserve(triangles.vertices.size());
  for (auto* vectors : {&points, &normals}) vectors->reserve(triangles.vertices.size());
  for (const glm::ivec2& vertex : triangles.vertices) {
    const int k = index(vertex.x, vertex.y);
    heights.push_back(all[k]);
    points.push_back(grid[k]);
    // At a pole, a row of a geographic tile is one point.
    const bool pole = sites[k + 1].at == sites[k - 1].at;
    normals.push_back(pole ? shape.up(sites[k])
                           : glm::normalize(glm::cross(grid[k + 1] - grid[k - 1], grid[k + side] - grid[k - side])));
  }
}

}  // namespace stillpoint::engine::tiles
