// Measures large batches through the public API, on one thread. bench/python.py makes the same calls from Python, and
// compares the two.

#include <benchmark/benchmark.h>

#include "stillpoint/site.h"

namespace stillpoint {
namespace {

constexpr int batch_side = 500;

/// Times a call once the caches are warm.
template <class Call>
void time_batch(benchmark::State& state, const Call& call) {
  call();
  while (state.KeepRunning()) benchmark::DoNotOptimize(call());
}

World batch_world() { return World::open("moon", {.queries = {.threads = 1}}); }
Site batch_site() { return {batch_world(), {-89.45, -137.3}}; }

/// Returns a square grid of pairs, `step` apart.
template <class Pair>
std::vector<Pair> batch_grid(double step) {
  std::vector<Pair> pairs;
  for (int row = 0; row < batch_side; ++row) {
    for (int column = 0; column < batch_side; ++column) pairs.push_back({row * step, column * step});
  }
  return pairs;
}

void batch_ground_height(benchmark::State& state) {
  time_batch(state, [ground = batch_world().ground(), places = batch_grid<Coordinates>(0.1)] {
    std::vector<double> heights(places.size());
    ground.heights(places, heights);
    return heights;
  });
}

void batch_site_height(benchmark::State& state) {
  time_batch(state, [site = batch_site(), places = batch_grid<EastNorth>(0.1)] { return site.heights(places); });
}

void batch_cast(benchmark::State& state) {
  std::vector<Vec3> directions = batch_grid<Vec3>(0.01);
  for (Vec3& direction : directions) direction.z = -1.0;
  time_batch(state, [&, site = batch_site()] {
    return site.cast(std::array{Vec3{0, 0, 2}}, directions, {.range = 100, .tolerance = 0.02});
  });
}

void batch_scan(benchmark::State& state) {
  time_batch(state, [site = batch_site(), lidar = Lidar::spinning()] { return site.scan(lidar, Pose::at({0, 0, 2})); });
}

void batch_render(benchmark::State& state) {
  time_batch(state, [site = batch_site()] {
    return site.render(Pinhole::with_fov(60, 320, 240), Pose::of_camera({0, 0, 2}, {.pitch = -40}), {.color = false});
  });
}

BENCHMARK(batch_ground_height)->Name("batch/ground_height")->Unit(benchmark::kMillisecond);
BENCHMARK(batch_site_height)->Name("batch/site_height")->Unit(benchmark::kMillisecond);
BENCHMARK(batch_cast)->Name("batch/cast")->Unit(benchmark::kMillisecond);
BENCHMARK(batch_scan)->Name("batch/scan")->Unit(benchmark::kMillisecond);
BENCHMARK(batch_render)->Name("batch/render")->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace stillpoint
