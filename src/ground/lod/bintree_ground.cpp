#include "ground/lod/bintree_ground.h"

#include <algorithm>
#include <cmath>

#include "base/checks.h"
#include "base/errors.h"
#include "ground/batches.h"
#include "ground/edits/edit_visibility.h"

namespace stillpoint::engine {
namespace {

/// Heights and colors include the octaves that this many samples along a triangle's base could resolve.
constexpr double height_samples = 16.0;
constexpr double color_samples = 3.0;

std::vector<Site> sites_of(const Bintree& tree, std::span<const int> vertices) {
  std::vector<Site> sites(vertices.size());
  for (std::size_t k = 0; k < sites.size(); ++k) sites[k] = tree.vertices()[vertices[k]].site;
  return sites;
}

}  // namespace

BintreeGround::BintreeGround(Ground ground, double exaggeration)
    : ground_(std::move(ground)), exaggeration_(check_range("the exaggeration", exaggeration, 0.0, max_exaggeration)) {
  const double most = 0.9 * ground_.shape().polar_radius() / std::max(-ground_.height_bounds().low, 1e-9);
  if (!ground_.shape().flat() && exaggeration > std::max(most, 1.0)) {
    throw_error("an exaggeration of {} could sink the lowest ground to the body's center: give {} at most",
                exaggeration, std::max(std::floor(most), 1.0));
  }
}

void BintreeGround::compute_heights(const Bintree& tree, std::span<const int> vertices, bool exact) {
  vertices_.resize(tree.vertices().size());
  Sampler sampler(ground_);
  const auto detail_of = [&](int vertex) { return tree.vertices()[vertex].detail; };
  for_each_batch({vertices.begin(), vertices.end()}, detail_of, [&](int detail, std::span<const int> batch) {
    const std::vector<Site> sites = sites_of(tree, batch);
    const std::vector<double> heights =
        sampler.coarse_heights(sites, exact ? 0.0 : tree.base_length(detail) / height_samples);
    for (std::size_t k = 0; k < batch.size(); ++k) {
      const double height = heights[k] * exaggeration_;
      vertices_[batch[k]] = {.position = ground_.shape().position({sites[k], height}),
                             .height = static_cast<float>(height),
                             .over_geoid = static_cast<float>(height - ground_.geoid_at(sites[k]) * exaggeration_),
                             .detail = Bintree::none};
    }
  });
  unshaded_.insert(unshaded_.end(), vertices.begin(), vertices.end());
}

std::vector<Wedgie> BintreeGround::measure(const Bintree& tree, std::span<const int> triangles) const {
  std::vector<Wedgie> wedgies(triangles.size());
  Sampler sampler(ground_);
  std::vector<Site> sites;
  const auto detail_of = [&](int k) { return tree[triangles[k]].level / 2; };
  for_each_batch(all_indices(triangles.size()), detail_of, [&](int detail, std::span<const int> batch) {
    sites.clear();
    for (const int k : batch) {
      const std::array<int, 3>& corners = tree[triangles[k]].corners;
      for (int edge = 0; edge < 3; ++edge) sites.push_back(tree.between(corners[edge], corners[(edge + 1) % 3]));
    }
    const std::vector<double> heights = sampler.coarse_heights(sites, tree.base_length(detail) / height_samples);
    for (std::size_t probe = 0; const int k : batch) {
      const std::array<int, 3>& corners = tree[triangles[k]].corners;
      std::array<glm::dvec3, 3> points{};
      for (int corner = 0; corner < 3; ++corner) points[corner] = vertices_[corners[corner]].position - Position{};
      const glm::dvec3 center = (points[0] + points[1] + points[2]) / 3.0;
      double radius = 0.0;
      double thickness = 0.0;
      Range seen = Range::none();
      for (int edge = 0; edge < 3; ++edge, ++probe) {
        const double height = heights[probe] * exaggeration_;
        const glm::dvec3 middle = (points[edge] + points[(edge + 1) % 3]) / 2.0;
        thickness = std::max(thickness, glm::distance(ground_.shape().point({sites[probe], height}), middle));
        radius = std::max(radius, glm::distance(points[edge], center));
        seen.include(height);
        seen.include(vertices_[corners[edge]].height);
      }
      if (!ground_.edits().empty() || !ground_.brushes().empty()) {
        const terrain::Area area{ground_.shape().point({ground_.shape().locate(center).site, 0.0}), radius};
        const terrain::UnsampledEdits edits = terrain::unsampled_edits(ground_, area, radius);
        thickness = std::max(thickness, edits.size);
        if (edits.size > 0.0) seen.include({edits.heights.low * exaggeration_, edits.heights.high * exaggeration_});
        seen = {seen.low + edits.offsets.low * exaggeration_, seen.high + edits.offsets.high * exaggeration_};
      }
      wedgies[k] = {center, static_cast<float>(radius), static_cast<float>(thickness), static_cast<float>(seen.low),
                    static_cast<float>(seen.high)};
    }
  });
  return wedgies;
}

void BintreeGround::shade(const Bintree& tree) {
  // A vertex that is listed several times is shaded once, and a vertex that has been removed is skipped.
  std::vector<int> due;
  for (const int vertex : std::exchange(unshaded_, {})) {
    const std::int8_t detail = tree.vertices()[vertex].detail;
    if (detail != Bintree::none && std::exchange(vertices_[vertex].detail, detail) == Bintree::none)
      due.push_back(vertex);
  }
  const auto detail_of = [&](int vertex) { return vertices_[vertex].detail; };
  for_each_batch(std::move(due), detail_of, [&](int detail, std::span<const int> batch) {
    const std::vector<Site> sites = sites_of(tree, batch);
    const Shading shading = shade_sites(ground_, sites, tree.base_length(detail) / color_samples, exaggeration_);
    for (std::size_t k = 0; k < batch.size(); ++k) {
      BintreeMesh::Vertex& vertex = vertices_[batch[k]];
      std::tie(vertex.color, vertex.tilt, vertex.cover) = std::tie(shading.color[k], shading.tilt[k], shading.cover[k]);
      const Water& water = shading.water[k];
      vertex.water = {std::max(water.depth(), -tree.base_length(detail)) * exaggeration_, water.cover};
    }
  });
}

std::vector<std::uint32_t> BintreeGround::copy_vertices(const Bintree& tree, BintreeMesh& mesh) const {
  std::vector<std::uint32_t> remap(vertices_.size());
  mesh.vertices.clear();
  mesh.vertices.reserve(vertices_.size());
  for (std::size_t k = 0; k < vertices_.size(); ++k) {
    if (tree.vertices()[k].detail == Bintree::none) continue;
    remap[k] = static_cast<std::uint32_t>(mesh.vertices.size());
    mesh.vertices.push_back(vertices_[k]);
  }
  return remap;
}

BintreeMesh uniform_mesh(const Ground& ground, int level, double exaggeration) {
  Bintree tree(ground.shape());
  const int most = std::ilogb(max_bintree_triangles / tree.roots());
  if (level < 0 || level > most) {
    throw_error("a mesh of level {} would not fit: give a level from 0 to the limit of {}, which has {} triangles",
                level, most, max_bintree_triangles);
  }
  BintreeGround surface(ground, exaggeration);
  // All triangles of a level come before their children in the array, so no split forces another.
  for (int index = 0; index < std::ssize(tree.triangles()) && tree[index].level < level; ++index) {
    if (tree[index].is_leaf()) tree.split(index);
  }
  surface.compute_heights(tree, tree.take_changed_vertices(), true);
  surface.shade(tree);
  BintreeMesh mesh{.shown = static_cast<std::size_t>(tree.leaves())};
  const std::vector<std::uint32_t> remap = surface.copy_vertices(tree, mesh);
  mesh.indices.reserve(3 * mesh.shown);
  for (const Bintree::Triangle& triangle : std::span(tree.triangles()).last(mesh.shown)) {
    for (const int corner : triangle.corners) mesh.indices.push_back(remap[corner]);
  }
  return mesh;
}

}  // namespace stillpoint::engine
