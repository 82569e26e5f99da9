#include "ground/mesh/patch.h"

#include <algorithm>
#include <cmath>

#include "ground/edits/edit_visibility.h"
#include "ground/layers/margin.h"

namespace stillpoint::engine {
namespace {

constexpr int texels_per_quad = tile_steps / mesh_steps;
/// Water deeper than this many meters is opaque, so the mesh's heights are detailed enough for its floor.
constexpr double shallows = 400.0;

/// Returns the height at the tile's texel (i, j). The grid has one extra ring of samples around the tile.
const double& height_at(const Grid& grid, int i, int j) { return grid.height[(j + 1) * grid.columns + i + 1]; }

Range quadrant_range(const Grid& grid, int quadrant) {
  constexpr int half = tile_steps / 2;
  std::array<double, half + 1> low{};
  std::array<double, half + 1> high{};
  low.fill(HUGE_VAL);
  high.fill(-HUGE_VAL);
  for (int j = 0; j <= half; ++j) {
    const double* row = &height_at(grid, quadrant % 2 * half, quadrant / 2 * half + j);
    for (int i = 0; i <= half; ++i) {
      low[i] = noise::lesser(low[i], row[i]);
      high[i] = noise::greater(high[i], row[i]);
    }
  }
  return {*std::min_element(low.begin(), low.end()), *std::max_element(high.begin(), high.end())};
}

/// Returns the largest vertical distance between a quad's two triangles and the texels over them.
double quad_error(const PatchMesh& mesh, const Grid& grid, int i, int j) {
  // A quad with a falling diagonal is mirrored along i, so that the diagonal always runs from a to d.
  const bool rises = diagonal_rises(i, j);
  const float* low_row = &mesh.heights[j * mesh_side + i];
  const double a = low_row[rises ? 0 : 1];
  const double b = low_row[rises ? 1 : 0];
  const double c = low_row[mesh_side + (rises ? 0 : 1)];
  const double d = low_row[mesh_side + (rises ? 1 : 0)];
  double worst = 0.0;
  for (int y = 0; y <= texels_per_quad; ++y) {
    const double* row = &height_at(grid, i * texels_per_quad, j * texels_per_quad + y);
    for (int x = 0; x <= texels_per_quad; ++x) {
      const double u = static_cast<double>(x) / texels_per_quad;
      const double v = static_cast<double>(y) / texels_per_quad;
      const double drawn = x >= y ? a + (b - a) * u + (d - b) * v : a + (c - a) * v + (d - c) * u;
      worst = noise::greater(worst, std::abs(drawn - row[rises ? x : texels_per_quad - x]));
    }
  }
  return worst;
}

void measure_errors(const Shape& shape, const PatchMesh& mesh, const Grid& grid, PatchTile& tile) {
  constexpr int quads = mesh_steps * mesh_steps;
  const double spacing = shape.cell_width(mesh.cell.level) / mesh_steps;
  std::array<double, quads> errors{};
  double worst = 0.0;
  double left_out = 0.0;
  for (int j = 0; j < mesh_steps; ++j) {
    for (int i = 0; i < mesh_steps; ++i) {
      const float* corner = &mesh.heights[j * mesh_side + i];
      const glm::dvec2 diagonals(corner[mesh_side + 1] - corner[0], corner[mesh_side] - corner[1]);
      const double vertical = quad_error(mesh, grid, i, j);
      errors[j * mesh_steps + i] =
          vertical / std::sqrt(1.0 + glm::dot(diagonals, diagonals) / (2.0 * spacing * spacing));
      worst = std::max(worst, vertical);
      left_out += std::abs(corner[0] - height_at(grid, i * texels_per_quad, j * texels_per_quad)) / quads;
    }
  }
  const auto most = errors.begin() + quads * 19 / 20;
  std::nth_element(errors.begin(), most, errors.end());
  // A flat quad sags below a globe. This is the sag of the longest diagonal, which is at a corner of the cube.
  const double sag = 0.4 * spacing * spacing * shape.curvature();
  tile.error = std::max(*most, *std::max_element(most, errors.end()) / 2) + left_out + sag;
  tile.vertical_error = worst + left_out + sag;
}

Texel encode_flow(const Water& water) {
  const glm::vec3 root = glm::sign(water.flow) * glm::sqrt(glm::min(glm::abs(water.flow) / max_texel_flow, 1.0F));
  return glm::vec4(root * 127.0F + 128.5F, water.cover * 255.0F + 0.5F);
}

void add_water(const Ground& ground, const Grid& grid, double spacing, PatchTile& tile) {
  constexpr int texels = tile_side * tile_side;
  std::vector<float> depths(texels);
  bool has_water = false;
  const bool only_sea = !ground.has_inland_water();
  for (int k = 0; k < texels; ++k) {
    const int index = (k / tile_side + 1) * grid.columns + k % tile_side + 1;
    const double below_sea = ground.sea_at(grid.site_at(index)) - grid.height[index];
    const Water water = only_sea ? Water{.ground = -below_sea, .level = 0.0} : grid.water_at(ground, index);
    // Dry ground gets a finite depth, from which interpolation can find the shore.
    depths[k] = static_cast<float>(water.level > -HUGE_VAL ? water.depth() : -spacing - 1.0);
    has_water |= water.depth() > -spacing || below_sea > 0.0;
    tile.has_shore |= water.depth() > -spacing ? water.depth() < shallows : below_sea > 0.0;
    if (water.cover == 0.0F && water.flow == glm::vec3(0.0F)) continue;
    tile.water_flows.resize(texels, still_water);
    tile.water_flows[k] = encode_flow(water);
  }
  if (has_water) tile.water_depths = std::move(depths);
}

}  // namespace

int finest_level(const Shape& shape) {
  int level = 0;
  while (level < Cell::max_level && shape.cell_width(level + 1) / tile_steps >= 0.001) ++level;
  return level;
}

PatchMesh build_patch_mesh(const Ground& ground, const Cell& cell) {
  Sampler sampler(ground);
  const Shape& shape = ground.shape();
  constexpr int count = mesh_side * mesh_side;
  std::vector<Site> sites(count);
  for (int j = 0; j < mesh_side; ++j) {
    for (int i = 0; i < mesh_side; ++i) {
      sites[j * mesh_side + i] = shape.site(cell.face, cell.face_point(1.0 * i / mesh_steps, 1.0 * j / mesh_steps));
    }
  }
  std::vector<double> heights(count);
  terrain::Survey survey(ground.program());
  sampler.heights(sites, heights, &survey);

  PatchMesh mesh{.cell = cell, .vertices = std::vector<Position>(count), .heights = {heights.begin(), heights.end()}};
  for (int k = 0; k < count; ++k) mesh.vertices[k] = shape.position({sites[k], heights[k]});
  const auto [low, high] = std::minmax_element(heights.begin(), heights.end());
  mesh.sampled = {*low, *high};
  mesh.geoid = ground.geoid_at(sites[count / 2]);
  const double width = shape.cell_width(cell.level);
  double rise = 0.0;
  for (int j = 0; j < mesh_steps; ++j) {
    for (int i = 0; i < mesh_steps; ++i) {
      const double* corner = &heights[j * mesh_side + i];
      const glm::dvec2 most(
          std::max(std::abs(corner[1] - corner[0]), std::abs(corner[mesh_side + 1] - corner[mesh_side])),
          std::max(std::abs(corner[mesh_side] - corner[0]), std::abs(corner[mesh_side + 1] - corner[1])));
      rise = std::max(rise, glm::dot(most, most));
    }
  }
  mesh.steepest = std::sqrt(rise) * mesh_steps / width;
  // One more texel spacing covers the error of interpolating from the coarser grids.
  mesh.margin =
      terrain::sampling_margin(sampler, cell, survey, width / mesh_steps, width / tile_steps) + width / tile_steps;
  return mesh;
}

PatchTile build_patch_tile(const Ground& ground, const PatchMesh& mesh) {
  Sampler sampler(ground);
  Grid& grid = sampler.spare_grid();
  sampler.sample(mesh.cell, tile_steps, terrain::Wanted::heights_and_surface, grid);
  PatchTile tile{.cell = mesh.cell, .shading = shade(ground, grid)};
  measure_errors(ground.shape(), mesh, grid, tile);

  const double spacing = ground.shape().cell_width(mesh.cell.level) / tile_steps;
  const terrain::Area area = terrain::Area::around(ground.shape(), mesh.cell);
  tile.error = std::max(tile.error, terrain::unsampled_edits(ground, area, spacing).size);
  Range sampled = mesh.sampled;
  for (int quadrant = 0; quadrant < 4; ++quadrant) {
    const Range range = quadrant_range(grid, quadrant);
    tile.bounds[quadrant] = range.widened(mesh.margin).clipped_to(ground.height_bounds());
    sampled.include(range);
  }

  // The geoid changes by less than the spacing across a patch.
  const double sea = ground.definition().sea_level.value_or(-HUGE_VAL) + mesh.geoid;
  if (ground.has_inland_water() || sampled.low < sea + spacing) add_water(ground, grid, spacing, tile);
  return tile;
}

}  // namespace stillpoint::engine
