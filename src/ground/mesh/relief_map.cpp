#include "ground/mesh/relief_map.h"

#include <algorithm>
#include <cmath>

#include "base/space/attitude.h"
#include "ground/materials/shading.h"

namespace stillpoint::engine {

glm::dvec3 map_color(const Water& water, const glm::dvec3& land) {
  const glm::dvec3 river(0.2, 0.43, 0.66);
  if (!water.is_wet()) return glm::mix(land, river, static_cast<double>(water.cover));
  if (water.kind != WaterKind::sea) return river;
  const double depth = water.depth();
  const glm::dvec3 shallow(0.42, 0.68, 0.74);
  const glm::dvec3 shelf(0.16, 0.38, 0.58);
  const glm::dvec3 deep(0.05, 0.14, 0.32);
  return glm::mix(glm::mix(shallow, shelf, depth / (depth + 60.0)), deep, depth / (depth + 2000.0));
}

void ReliefMap::draw_rows(Sampler& sampler, int first_row, std::span<std::uint8_t> rgb) const {
  const Ground& ground = sampler.ground();
  const int rows = static_cast<int>(rgb.size() / 3 / width);
  Grid grid;
  grid.resize(width + 2, rows + 2);
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      grid.set_site(column, row, region.site((column - 0.5) / width, 1.0 - (first_row + row - 0.5) / height));
    }
  }
  const glm::dvec2 pixel = region.meters() / glm::dvec2(width, height);
  const double spacing = std::max(pixel.x, pixel.y);
  sampler.sample(grid, spacing);
  const Shading shading = shade(ground, grid);

  // Slopes between samples kilometers apart are too gentle to see, so coarse maps exaggerate them, as atlases do.
  const double exaggeration = std::clamp(std::cbrt(spacing / 300.0), 1.0, 4.0);
  const glm::dvec3 light = local_direction(315.0, 45.0);
  for (int index = 0; index < width * rows; ++index) {
    const int k = (index / width + 1) * grid.columns + index % width + 1;
    const auto slope = [&](int step) {
      return (grid.height[k + step] - grid.height[k - step]) /
             glm::distance(grid.site_at(k + step).at, grid.site_at(k - step).at);
    };
    const glm::dvec3 normal = glm::normalize(glm::dvec3(-slope(1), -slope(-grid.columns), 1.0 / exaggeration));
    const double lit = std::pow(0.15 + 0.85 * std::max(glm::dot(normal, light), 0.0) / light.z, 0.6);
    const Water water = grid.water_at(ground, k);
    const glm::dvec3 color = map_color(water, glm::dvec3(shading.color[index]) / 255.0 * 1.1 * lit) *
                             (water.kind == WaterKind::sea ? 0.7 + 0.3 * lit : 1.0);
    for (int channel = 0; channel < 3; ++channel) {
      rgb[3 * index + channel] = static_cast<std::uint8_t>(std::lround(std::min(color[channel], 1.0) * 255.0));
    }
  }
}

}  // namespace stillpoint::engine
