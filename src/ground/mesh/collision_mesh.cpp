#include "ground/mesh/collision_mesh.h"

#include <algorithm>
#include <functional>

#include "base/checks.h"
#include "base/errors.h"
#include "base/interrupts.h"
#include "ground/layers/segment_bounds.h"
#include "ground/query/sampler.h"

namespace stillpoint::engine {
namespace {

/// Returns the site at two fractions of the way across a grid.
using SiteAt = std::function<Site(double, double)>;

/// One row of the grid on which the error is measured, which is twice as fine as the mesh.
struct Row {
  std::vector<Site> sites;
  std::vector<double> heights;
  std::vector<float> readings;
  std::vector<glm::dvec3> points;

  void sample(Sampler& sampler, const SiteAt& site_at, int count, double north) {
    sites.resize(count);
    heights.resize(count);
    points.resize(count);
    for (int k = 0; k < count; ++k) sites[k] = site_at(k / (count - 1.0), north);
    sampler.read(sites, heights, readings);
    for (int k = 0; k < count; ++k) points[k] = sampler.ground().shape().point({sites[k], heights[k]});
  }
};

/// Returns a bound on the ground's distance from one strip of quads. The rows are the strip's two edges and its middle.
double strip_error(Sampler& sampler, const std::array<Row, 3>& rows) {
  const Ground& ground = sampler.ground();
  const Shape& shape = ground.shape();
  terrain::SegmentBounds& segments = sampler.segment_bounds();
  std::array<double, noise::block_size> measured{};
  double worst = 0.0;
  const auto finish = [&] {
    const std::span<const float> margins = sampler.margins();
    for (std::size_t k = 0; k < margins.size(); ++k) worst = std::max(worst, measured[k] + margins[k]);
  };
  for (std::size_t left = 0; left + 2 < rows[0].sites.size(); left += 2) {
    const auto point = [&](int i, int j) { return rows[j].points[left + i]; };
    const auto readings = [&](int i, int j) { return &rows[j].readings[(left + i) * ground.program().readings]; };
    double off = glm::distance(point(1, 1), (point(0, 0) + point(2, 2)) * 0.5);
    for (const int edge : {0, 2}) {
      off = std::max({off, glm::distance(point(1, edge), (point(0, edge) + point(2, edge)) * 0.5),
                      glm::distance(point(edge, 1), (point(edge, 0) + point(edge, 2)) * 0.5)});
    }
    const Site& middle = rows[1].sites[left + 1];
    double diagonal = 0.0;
    for (const int k : {0, 1, 2, 3}) {
      diagonal = std::max(diagonal, glm::distance(middle.at, rows[k / 2 * 2].sites[left + k % 2 * 2].at));
    }
    const int index =
        segments.add(ground.program(),
                     std::array{readings(0, 0), readings(1, 0), readings(2, 0), readings(0, 1), readings(1, 1),
                                readings(2, 1), readings(0, 2), readings(1, 2), readings(2, 2)},
                     {shape.point({middle, 0.0}), 1.02 * diagonal}, diagonal / 2);
    measured[index] = off + 0.2 * diagonal * diagonal * shape.curvature();
    if (segments.full()) finish();
  }
  finish();
  return worst;
}

RegionMesh grid_mesh(const Ground& ground, const SiteAt& site_at, const glm::dvec2& counts) {
  const Shape& shape = ground.shape();
  const Site middle = site_at(0.5, 0.5);
  RegionMesh mesh{.origin = shape.position({middle, ground.height(middle)}),
                  .body_from_local = shape.body_from_local(shape.coordinates(middle)),
                  .columns = static_cast<int>(counts.x),
                  .rows = static_cast<int>(counts.y)};

  Sampler sampler(ground);
  std::array<Row, 3> rows;
  double farthest = 0.0;
  for (int row = 0; row < mesh.rows; ++row) {
    check_interrupt();
    std::swap(rows[0], rows[2]);
    rows[2].sample(sampler, site_at, 2 * mesh.columns - 1, row / (counts.y - 1));
    for (int column = 0; column < mesh.columns; ++column) {
      const glm::dvec3 offset = rows[2].points[2 * column] - (mesh.origin - Position{});
      mesh.vertices.emplace_back(offset * mesh.body_from_local);
      farthest = std::max(farthest, glm::length(offset));
      if (row == 0 || column == 0) continue;
      const auto last = static_cast<std::uint32_t>(mesh.vertices.size() - 1);
      const std::uint32_t first = last - mesh.columns - 1;
      mesh.indices.insert(mesh.indices.end(), {first, first + 1, last, first, last, last - 1});
    }
    if (row == 0) continue;
    rows[1].sample(sampler, site_at, 2 * mesh.columns - 1, (row - 0.5) / (counts.y - 1));
    mesh.error = std::max(mesh.error, strip_error(sampler, rows));
  }
  // This allows for rounding the vertices to floats, and for the rounding in the ground's single-precision octaves.
  mesh.error += farthest * 0x1p-24 + 3e-4;
  return mesh;
}

}  // namespace

RegionMesh collision_mesh(const Ground& ground, const Region& region, double spacing) {
  check_range("the spacing", spacing, 0.001, 1e9);
  const glm::dvec2 counts = glm::max(glm::ceil(region.meters() / spacing - 1e-9), 1.0) + 1.0;
  if (counts.x * counts.y > RegionMesh::max_vertices) {
    throw_error(
        "the mesh would have {} by {} vertices, past the limit of {}: raise the spacing, or ask for "
        "the region in parts",
        counts.x, counts.y, RegionMesh::max_vertices);
  }
  return grid_mesh(ground, [&](double east, double north) { return region.site(east, north); }, counts);
}

RegionMesh collision_mesh(const Ground& ground, const Cell& cell, int steps) {
  const auto site_at = [&](double i, double j) { return ground.shape().site(cell.face, cell.face_point(i, j)); };
  return grid_mesh(ground, site_at, glm::dvec2(steps + 1));
}

}  // namespace stillpoint::engine
