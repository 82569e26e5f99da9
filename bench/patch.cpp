// Measures the speed of the ground's evaluation. `items_per_second` counts points.

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "base/random.h"
#include "base/space/region.h"
#include "base/space/trigonometry.h"
#include "ridges.h"
#include "stillpoint/ground.h"
#include "world/file/world_file.h"

namespace stillpoint::engine::ridges {
namespace {

Ground ridged_planet(Simd simd = available_simd().back()) {
  const Layer layer{.kind = terrain::make_layer_kind("ridged"),
                    .wavelength = wavelength,
                    .amplitude = amplitude,
                    .octaves = octaves,
                    .gain = gain};
  return Ground({.shape = Shape::sphere(radius), .layers = {layer}}, simd);
}

/// Returns the same ground as `ridged_planet`, as an application has it.
stillpoint::Ground public_ridges() {
  return stillpoint::Ground::from_memory(
      fmt::format("format = 1\n[[body]]\nname = 'ridges'\nradius = {}\n"
                  "layer = [{{ kind = 'ridged', wavelength = {}, amplitude = {}, octaves = {}, gain = {} }}]\n",
                  radius, wavelength, amplitude, octaves, gain));
}

/// Threads share this ground, as they do in an application.
stillpoint::Ground public_earthlike() {
  static const stillpoint::Ground ground = stillpoint::Ground::open("earthlike");
  return ground;
}

const Ground& earthlike() {
  static const Ground ground = open_world("earthlike").bodies.front().ground;
  return ground;
}

const Ground& terra() {
  static const Ground ground = open_world("terra").bodies.front().ground;
  return ground;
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

  // The result is compared with evaluating every octave at every point, over a hundred patches.
  double worst = 0.0;
  for (index = 0; index < 100; ++index) {
    sampler.sample(deep_cell(index), tile_steps, terrain::Wanted::heights, grid);
    Grid plain = grid;
    sampler.sample(plain, 0.0);
    for (int k = 0; k < grid_points; ++k) worst = std::max(worst, std::abs(plain.height[k] - grid.height[k]));
  }
  state.counters["error_in_spacings"] = worst / (ground.shape().cell_width(deep_level) / tile_steps);
}

void exact_points(benchmark::State& state, stillpoint::Ground (*open)(), const std::vector<Coordinates>& places) {
  const stillpoint::Ground ground = open();
  std::vector<double> heights(places.size());
  while (state.KeepRunning()) {
    ground.heights(places, heights);
    benchmark::DoNotOptimize(heights.data());
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(places));
}

void single_points(benchmark::State& state, stillpoint::Ground (*open)()) {
  const stillpoint::Ground ground = open();
  const std::vector<Coordinates> places = scattered_places();
  for (std::size_t k = 0; state.KeepRunning(); k = k + 1 < places.size() ? k + 1 : 0)
    benchmark::DoNotOptimize(ground.height(places[k]));
  state.SetItemsProcessed(state.iterations());
}

/// Builds a whole patch: its exact mesh, and its tile with normals, colors, bounds and error. An item is one patch.
void whole_earthlike_patch(benchmark::State& state) {
  const World world = open_world("earthlike");
  const Ground& ground = world.bodies.front().ground;
  const Site site = ground.shape().site(world.viewpoints.front().place.where);
  int index = 0;
  while (state.KeepRunning())
    benchmark::DoNotOptimize(
        build_patch_tile(ground, build_patch_mesh(ground, ground.shape().cell(site, index++ % 25))));
  state.SetItemsProcessed(state.iterations());
}

/// Returns the same random sites on land for each call.
std::vector<Site> land_sites(const Ground& ground, std::size_t count) {
  Random random(1);
  std::vector<Site> sites;
  while (sites.size() < count) {
    const Site site =
        ground.shape().site({std::asin(random.between(-1, 1)) / radians_per_degree, random.between(-180, 180)});
    if (ground.height(site) > 0.0) sites.push_back(site);
  }
  return sites;
}

/// Builds a whole patch of each level in turn, each at a new place on land.
void patches_on_land(benchmark::State& state, const Ground& (*open)()) {
  const Ground& ground = open();
  const std::vector<Site> sites = land_sites(ground, 500);
  std::size_t index = 0;
  while (state.KeepRunningBatch(25)) {
    for (int level = 0; level < 25; ++level) {
      const Cell cell = ground.shape().cell(sites[index++ % sites.size()], level);
      benchmark::DoNotOptimize(build_patch_tile(ground, build_patch_mesh(ground, cell)));
    }
  }
  state.SetItemsProcessed(state.iterations());
}

/// Computes exact heights on grids of 256 by 256 on land. The argument is their spacing in meters.
void grids_on_land(benchmark::State& state, const Ground& (*open)()) {
  constexpr int side = 256;
  const Ground& ground = open();
  std::vector<std::vector<Site>> grids;
  for (const Site& middle : land_sites(ground, 24)) {
    const Region region =
        Region::square(ground.shape(), ground.shape().coordinates(middle), side * static_cast<double>(state.range(0)));
    grids.emplace_back();
    for (int k = 0; k < side * side; ++k)
      grids.back().push_back(region.site(1.0 * (k % side) / side, 1.0 * (k - k % side) / (side * side)));
  }
  std::vector<double> heights(grids.front().size());
  while (state.KeepRunning()) {
    for (const std::vector<Site>& grid : grids) ground.heights(grid, heights);
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(grids) * side * side);
}

/// Computes exact heights at sites that are scattered over all of the land.
void points_on_land(benchmark::State& state, const Ground& (*open)()) {
  const std::vector<Site> sites = land_sites(open(), 50000);
  while (state.KeepRunning()) benchmark::DoNotOptimize(open().heights(sites));
  state.SetItemsProcessed(state.iterations() * std::ssize(sites));
}

[[maybe_unused]] const bool patch_registered = [] {
  const Simd best = available_simd().back();
  benchmark::RegisterBenchmark("patch/stillpoint", patch_stillpoint, best);
  for (const Simd simd : available_simd()) {
    if (simd != best)
      benchmark::RegisterBenchmark(("patch/on_" + std::string(name_of(simd))).c_str(), patch_stillpoint, simd);
  }
  benchmark::RegisterBenchmark("points/stillpoint", exact_points, public_ridges, scattered_places());
  benchmark::RegisterBenchmark("grid/stillpoint", exact_points, public_ridges, grid_places());
  benchmark::RegisterBenchmark("single/stillpoint", single_points, public_ridges);
  benchmark::RegisterBenchmark("earthlike/points", exact_points, public_earthlike, scattered_places());
  benchmark::RegisterBenchmark("earthlike/single", single_points, public_earthlike);
  benchmark::RegisterBenchmark("threads/points", exact_points, public_earthlike, scattered_places())
      ->Threads(1)
      ->Threads(2)
      ->UseRealTime();
  benchmark::RegisterBenchmark("threads/whole_patch", whole_earthlike_patch)->Threads(1)->Threads(2)->UseRealTime();
  benchmark::RegisterBenchmark("earthlike/whole_patch", whole_earthlike_patch);
  for (const auto& [name, open] :
       {std::pair(std::string("earthlike"), &earthlike), std::pair(std::string("terra"), &terra)}) {
    benchmark::RegisterBenchmark(("land/patch/" + name).c_str(), patches_on_land, open);
    benchmark::RegisterBenchmark(("land/grid/" + name).c_str(), grids_on_land, open)->Arg(1)->Arg(10)->Arg(30)->Arg(90);
    benchmark::RegisterBenchmark(("land/points/" + name).c_str(), points_on_land, open);
  }
  return true;
}();

}  // namespace
}  // namespace stillpoint::engine::ridges
