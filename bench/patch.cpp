// The ground's own speed, on one thread, beside stb_perlin's. `items_per_second` is in points.

#include "terrain/patch.h"

#include <benchmark/benchmark.h>
#define STB_PERLIN_IMPLEMENTATION
#include <stb/stb_perlin.h>

#include "world/world_file.h"

namespace stillpoint::engine {
namespace {

constexpr int octaves = 24;
constexpr float wavelength = 400000;
constexpr float amplitude = 3000;
/// The coarsest level whose tile shows all 24 octaves: its samples are 2.3 cm apart.
constexpr int deep_level = 22;
constexpr int grid_points = (tile_steps + 3) * (tile_steps + 3);

Ground ridged_planet(Simd simd) {
  const Layer layer{.kind = LayerKind::ridged, .wavelength = wavelength, .amplitude = amplitude, .octaves = octaves};
  return Ground({.shape = Shape::sphere(6371000), .layers = {layer}}, simd);
}

/// Another each time, so that nothing is warm.
Cell deep_cell(std::int64_t index) {
  return {static_cast<int>(index % 6), deep_level, static_cast<int>(index * 7919 % (1 << deep_level)), 1234567};
}

void patch_stillpoint(benchmark::State& state, Simd simd) {
  const Ground ground = ridged_planet(simd);
  Sampler sampler(ground);
  Grid grid;
  std::int64_t index = 0;
  while (state.KeepRunning()) {
    sampler.sample(deep_cell(index++), tile_steps, terrain::Wanted::heights, grid);
    benchmark::DoNotOptimize(grid.height.data());
  }
  state.SetItemsProcessed(state.iterations() * grid_points);

  // Against every octave at every point, over a hundred patches.
  double worst = 0.0;
  for (index = 0; index < 100; ++index) {
    sampler.sample(deep_cell(index), tile_steps, terrain::Wanted::heights, grid);
    Grid plain = grid;
    sampler.sample(plain, 0.0);
    for (int k = 0; k < grid_points; ++k) worst = std::max(worst, std::abs(plain.height[k] - grid.height[k]));
  }
  state.counters["error_in_spacings"] = worst / (ground.shape().cell_width(deep_level) / tile_steps);
}

void patch_stb(benchmark::State& state) {
  const Shape shape = Shape::sphere(6371000);
  std::int64_t index = 0;
  while (state.KeepRunning()) {
    const Cell cell = deep_cell(index++);
    for (int j = -1; j <= tile_steps + 1; ++j) {
      for (int i = -1; i <= tile_steps + 1; ++i) {
        const glm::vec3 at(shape.site(cell.face, cell.face_point(1.0 * i / tile_steps, 1.0 * j / tile_steps)).at /
                           double{wavelength});
        benchmark::DoNotOptimize(amplitude * stb_perlin_ridge_noise3(at.x, at.y, at.z, 2.0F, 0.5F, 1.0F, octaves));
      }
    }
  }
  state.SetItemsProcessed(state.iterations() * grid_points);
}

void exact_points(benchmark::State& state, const Ground& ground) {
  const std::vector<Site> sites = spread_sites(ground.shape(), 40);
  std::vector<double> heights(sites.size());
  Sampler sampler(ground);
  while (state.KeepRunning()) {
    sampler.heights(sites, heights);
    benchmark::DoNotOptimize(heights.data());
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(sites));
}

/// All of a patch: its exact mesh, and its tile with normals, colors, bounds and error. An item is a patch.
void whole_earthlike_patch(benchmark::State& state) {
  const World world = open_world("earthlike");
  const Ground& ground = world.bodies.front().ground;
  const Site site = ground.shape().site(world.viewpoints.front().place.where);
  PatchBuilder builder(ground);
  int index = 0;
  while (state.KeepRunning())
    benchmark::DoNotOptimize(builder.tile(builder.mesh(ground.shape().cell(site, index++ % 25))));
  state.SetItemsProcessed(state.iterations());
}

[[maybe_unused]] const bool registered = [] {
  const Simd best = available_simd().back();
  benchmark::RegisterBenchmark("patch/stillpoint", patch_stillpoint, best);
  benchmark::RegisterBenchmark("patch/stb", patch_stb);
  for (const Simd simd : available_simd()) {
    if (simd != best)
      benchmark::RegisterBenchmark(("patch/on_" + std::string(name_of(simd))).c_str(), patch_stillpoint, simd);
  }
  benchmark::RegisterBenchmark("points/stillpoint", [best](auto& state) { exact_points(state, ridged_planet(best)); });
  benchmark::RegisterBenchmark("earthlike/points",
                               [](auto& state) { exact_points(state, open_world("earthlike").bodies.front().ground); });
  benchmark::RegisterBenchmark("earthlike/whole_patch", whole_earthlike_patch);
  return true;
}();

}  // namespace
}  // namespace stillpoint::engine
