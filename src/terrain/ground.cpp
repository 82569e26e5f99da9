#include "terrain/ground.h"

#include <algorithm>

#include <fmt/core.h>

#include "stillpoint/error.h"
#include "terrain/bounds.h"
#include "terrain/sampler.h"
#include "terrain/shading.h"

namespace stillpoint::engine {
namespace {

/// Fine enough to show the slope of the finest landform.
constexpr double surface_spacing = 0.5;

}  // namespace

Ground::Ground(Recipe recipe, Simd simd)
    : recipe_(std::move(recipe)),
      program_(std::make_shared<terrain::Program>(recipe_)),
      height_bounds_(terrain::height_range(*program_)),
      simd_(simd) {
  // The bounds alone would refuse worlds that never come near the limit. A rare peak that the probes miss is cut off.
  const double core = shape().flat() ? -max_height : -0.9 * shape().radius();
  if (height_bounds_.low > std::max(-max_height, core) && height_bounds_.high < max_height) return;
  const Range sampled = sampled_range(16);
  if (sampled.low <= -max_height || sampled.high >= max_height) {
    throw Error(fmt::format("the layers reach past the height limit of ±{} m: lower their amplitudes", max_height));
  }
  if (sampled.low <= core) throw Error("the layers dig down to the body's center: lower their amplitudes");
}

double Ground::height(const Site& site) const { return Sampler(*this).height(site); }

glm::dvec3 Ground::normal(const Site& site, double scale) const {
  const glm::dmat3 axes = shape().body_from_local(shape().coordinates(site));
  std::array<Site, 4> sites;
  for (int k = 0; k < 4; ++k) sites[k] = shape().moved(site, axes[k / 2] * (k % 2 == 0 ? -0.5 : 0.5) * scale);
  std::array<double, 4> heights{};
  Sampler(*this).heights(sites, heights);
  const double run = scale * (1.0 + heights[0] * shape().curvature());
  return glm::normalize(axes * glm::dvec3(heights[0] - heights[1], heights[2] - heights[3], run));
}

Surface Ground::surface(const Site& site) const {
  const glm::dmat3 axes = shape().body_from_local(shape().coordinates(site));
  Grid grid;
  grid.resize(3, 3);
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      grid.set_site(column, row, shape().moved(site, axes * glm::dvec3(column - 1, row - 1, 0) * surface_spacing));
    }
  }
  Sampler(*this).sample(grid, 0.0);
  const Shading shading = shade(*this, grid);
  return {shading.type(0), glm::vec3(shading.color[0]) / 255.0F};
}

Range Ground::sampled_range(int side) const {
  const std::vector<Site> sites = spread_sites(shape(), side);
  std::vector<double> heights(sites.size());
  Sampler(*this).heights(sites, heights);
  const auto [low, high] = std::minmax_element(heights.begin(), heights.end());
  return {*low, *high};
}

std::vector<Site> spread_sites(const Shape& shape, int side) {
  std::vector<Site> sites;
  for (int face = 0; face < shape.faces(); ++face) {
    for (int j = 0; j < side; ++j) {
      for (int i = 0; i < side; ++i) {
        sites.push_back(shape.site(face, Cell{face}.face_point((i + 0.5) / side, (j + 0.5) / side)));
      }
    }
  }
  return sites;
}

}  // namespace stillpoint::engine
