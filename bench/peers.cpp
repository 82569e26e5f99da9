// Runs other noise libraries on the workload of `patch.cpp`. The first two use floats, which at this radius cannot
// distinguish a patch's neighboring samples.

#include <benchmark/benchmark.h>
#include <libnoise/noise.h>
#define STB_PERLIN_IMPLEMENTATION
#include <stb_perlin.h>
#ifdef STILLPOINT_FASTNOISE2
#include <FastNoise/FastNoise.h>
#endif

#include <array>
#include <functional>
#include <vector>

#include "ridges.h"

namespace stillpoint::engine::ridges {
namespace {

/// Positions in wavelengths, with one array per axis.
using Positions = std::array<std::vector<float>, 3>;
using Peer = std::function<void(const Positions&, std::vector<float>&)>;

void stb(const Positions& at, std::vector<float>& heights) {
  for (std::size_t k = 0; k < heights.size(); ++k)
    heights[k] = amplitude * stb_perlin_ridge_noise3(at[0][k], at[1][k], at[2][k], 2.0F, gain, 1.0F, octaves);
}

#ifdef STILLPOINT_FASTNOISE2
Peer fastnoise2() {
  auto source = FastNoise::New<FastNoise::Perlin>();
  source->SetScale(1.0F);
  auto fractal = FastNoise::New<FastNoise::FractalRidged>();
  fractal->SetSource(source);
  fractal->SetOctaveCount(octaves);
  fractal->SetGain(gain);
  fractal->SetLacunarity(2.0F);
  return [fractal](const Positions& at, std::vector<float>& heights) {
    fractal->GenPositionArray3D(heights.data(), static_cast<int>(heights.size()), at[0].data(), at[1].data(),
                                at[2].data(), 0.0F, 0.0F, 0.0F, 1);
    for (float& height : heights) height *= amplitude;
  };
}
#endif

/// This uses the same vector loop as Stillpoint, so that another library is not charged for computing positions slowly.
void place(const Cell& cell, Simd simd, Positions& at) {
  std::array<double, grid_side> along{};
  for (int i = 0; i < grid_side; ++i) along[i] = cube_from_face(cell.face_point((i - 1.0) / tile_steps, 0.0).x);
  const FaceAxes& axes = face_axes(cell.face);
  const glm::dvec3 step(axes.i);
  for (int j = 0; j < grid_side; ++j) {
    const glm::dvec3 row =
        glm::dvec3(axes.normal) + glm::dvec3(axes.j) * cube_from_face(cell.face_point(0.0, (j - 1.0) / tile_steps).y);
    const std::array out{&at[0][j * grid_side], &at[1][j * grid_side], &at[2][j * grid_side]};
    const std::array from{row.x, row.y, row.z, step.x, step.y, step.z};
    noise::for_lanes(simd, grid_side, [from, out, &along](int i) {
      const std::array cube{from[0] + from[3] * along[i], from[1] + from[4] * along[i], from[2] + from[5] * along[i]};
      const double scale = radius / wavelength / std::sqrt(cube[0] * cube[0] + cube[1] * cube[1] + cube[2] * cube[2]);
      for (int axis = 0; axis < 3; ++axis) out[axis][i] = static_cast<float>(cube[axis] * scale);
    });
  }
}

void patch(benchmark::State& state, const Peer& peer) {
  std::vector<float> heights(grid_points);
  Positions at{heights, heights, heights};
  const Simd simd = available_simd().back();
  for (std::int64_t index = 0; state.KeepRunning(); ++index) {
    place(deep_cell(index), simd, at);
    peer(at, heights);
    benchmark::DoNotOptimize(heights.data());
  }
  state.SetItemsProcessed(state.iterations() * grid_points);
}

/// Unlike Stillpoint, the other library is not charged for converting latitudes and longitudes.
void points(benchmark::State& state, const Peer& peer, const std::vector<Coordinates>& places) {
  Positions at;
  for (const Coordinates& place : places) {
    const Site site = Shape::sphere(radius).site(place);
    for (int axis = 0; axis < 3; ++axis) at[axis].push_back(static_cast<float>(site.at[axis] / wavelength));
  }
  std::vector<float> heights(at[0].size());
  while (state.KeepRunning()) {
    peer(at, heights);
    benchmark::DoNotOptimize(heights.data());
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(heights));
}

void single_libnoise(benchmark::State& state) {
  ::noise::module::RidgedMulti ridged;
  ridged.SetFrequency(1.0 / wavelength);
  ridged.SetOctaveCount(octaves);
  ridged.SetNoiseQuality(::noise::QUALITY_BEST);
  const std::vector<Site> sites = spread_sites(Shape::sphere(radius), 40);
  for (std::size_t k = 0; state.KeepRunning(); k = k + 1 < sites.size() ? k + 1 : 0)
    benchmark::DoNotOptimize(amplitude * ridged.GetValue(sites[k].at.x, sites[k].at.y, sites[k].at.z));
  state.SetItemsProcessed(state.iterations());
}

[[maybe_unused]] const bool peers_registered = [] {
  benchmark::RegisterBenchmark("patch/stb", patch, stb);
  benchmark::RegisterBenchmark("points/stb", points, stb, scattered_places());
#ifdef STILLPOINT_FASTNOISE2
  benchmark::RegisterBenchmark("patch/fastnoise2", [](auto& state) { patch(state, fastnoise2()); });
  benchmark::RegisterBenchmark("points/fastnoise2",
                               [](auto& state) { points(state, fastnoise2(), scattered_places()); });
  benchmark::RegisterBenchmark("grid/fastnoise2", [](auto& state) { points(state, fastnoise2(), grid_places()); });
#endif
  benchmark::RegisterBenchmark("single/libnoise", single_libnoise);
  return true;
}();

}  // namespace
}  // namespace stillpoint::engine::ridges
