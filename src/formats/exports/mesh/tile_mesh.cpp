#include "formats/exports/mesh/tile_mesh.h"

#include <meshoptimizer.h>

#include "formats/exports/job.h"
#include "formats/exports/mesh/probes.h"

namespace stillpoint::engine::tiles {
namespace {

/// This keeps every index within 16 bits.
constexpr std::size_t max_tile_vertices = 65535;

int sample_index(int i, int j) { return (j + 1) * TileMesh::side + i + 1; }

}  // namespace

TileMesh::TileMesh(const Ground& ground, std::span<const Site> sites, bool sea, double error)
    : ground_(ground),
      sea_(sea),
      error_(error),
      sites_(sites.begin(), sites.end()),
      samples_(surface_heights(ground, sea, sites)),
      grid_(sites.size()) {
  const Shape& shape = ground.shape();
  std::vector<float> inner;
  inner.reserve(std::size_t{steps + 1} * (steps + 1));
  glm::dvec2 spacing(0.0);
  for (int j = 0; j <= steps; ++j) {
    inner.insert(inner.end(), &samples_[sample_index(0, j)], &samples_[sample_index(steps + 1, j)]);
    const int k = sample_index(steps / 2, j);
    spacing = glm::max(spacing,
                       {glm::distance(sites[k].at, sites[k + 1].at), glm::distance(sites[k].at, sites[k + side].at)});
  }
  triangles = simplify({glm::ivec2(steps), inner, spacing, shape.curvature()}, steps, error);

  for (std::size_t k = 0; k < grid_.size(); ++k) grid_[k] = shape.point({sites[k], samples_[k]});
  heights.reserve(triangles.vertices.size());
  for (auto* vectors : {&points, &normals}) vectors->reserve(triangles.vertices.size());
  for (const glm::ivec2& vertex : triangles.vertices) {
    heights.push_back(samples_[sample_index(vertex.x, vertex.y)]);
    points.push_back(grid_[sample_index(vertex.x, vertex.y)]);
    normals.push_back(normal_at(vertex));
  }
}

glm::dvec3 TileMesh::normal_at(const glm::dvec2& at) const {
  glm::dvec3 sum(0.0);
  for (int corner = 0; corner < 4; ++corner) {
    const glm::ivec2 sample = glm::ivec2(at) + glm::ivec2(corner % 2, corner / 2);
    const glm::dvec2 weight = 1.0 - glm::abs(at - glm::dvec2(sample));
    if (weight.x * weight.y == 0.0) continue;
    const int k = sample_index(sample.x, sample.y);
    // At a pole, a row of a geographic tile is one point.
    const bool pole = sites_[k + 1].at == sites_[k - 1].at;
    sum += weight.x * weight.y *
           (pole ? ground_.shape().up(sites_[k])
                 : glm::normalize(glm::cross(grid_[k + 1] - grid_[k - 1], grid_[k + side] - grid_[k - side])));
  }
  return glm::normalize(sum);
}

void TileMesh::refine_to(double limit, const std::function<Site(const glm::ivec2&)>& site_at) {
  for (glm::ivec2& vertex : triangles.vertices) vertex *= probe_steps;
  Probes probes = find_probes(samples_, limit, [&](std::span<const glm::ivec2> places) {
    std::vector<Site> sites(places.size());
    std::ranges::transform(places, sites.begin(), site_at);
    return surface_heights(ground_, sea_, sites);
  });
  if (probes.border.empty() && probes.inner.empty()) return;
  // New vertices reshape the triangles around them, which must stay as close to the samples as they were.
  for (int j = 1; j < steps; ++j) {
    for (int i = 1; i < steps; ++i)
      probes.inner.push_back({glm::ivec2(i, j) * probe_steps, samples_[sample_index(i, j)], error_});
  }
  refine(triangles, heights, probes, max_tile_vertices);
  for (std::size_t k = points.size(); k < heights.size(); ++k) {
    points.push_back(ground_.shape().point({site_at(triangles.vertices[k]), heights[k]}));
    normals.push_back(normal_at(glm::dvec2(triangles.vertices[k]) / double{probe_steps}));
  }
  renumber_by_first_use();
}

void TileMesh::renumber_by_first_use() {
  std::vector<std::uint32_t> remap(heights.size());
  meshopt_optimizeVertexFetchRemap(remap.data(), triangles.indices.data(), triangles.indices.size(), remap.size());
  for (std::uint32_t& index : triangles.indices) index = remap[index];
  const auto reorder = [&](auto& values) {
    meshopt_remapVertexBuffer(values.data(), values.data(), values.size(), sizeof values[0], remap.data());
  };
  reorder(triangles.vertices);
  reorder(heights);
  reorder(points);
  reorder(normals);
}

}  // namespace stillpoint::engine::tiles
