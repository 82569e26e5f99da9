// Measures what strokes of a brush cost: to make, in later queries, to show, and to save. The peer is the same ground
// without them.

#include <chrono>
#include <random>
#include <thread>

#include <benchmark/benchmark.h>

#include "stillpoint/view.h"
#include "support/folder.h"
#include "timing.h"

namespace stillpoint {
namespace {

/// Returns a random place within about two meters of another.
Coordinates beside(const Coordinates& where, std::mt19937_64& random) {
  std::uniform_real_distribution<double> degrees(-2e-5, 2e-5);
  return {where.lat + degrees(random), where.lon + degrees(random)};
}

/// Makes 10,000 strokes on one spot, with radii from `state.range(0)` decimeters to 2 m.
void stroke_history(benchmark::State& state, const std::string& preset) {
  World world = World::open(preset);
  const Ground natural = world.ground();
  const Coordinates spot = natural.locate(world.viewpoint("valley").position).where;
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): the benchmark is repeatable.
  std::uniform_real_distribution<double> radius(0.1 * static_cast<double>(state.range(0)), 2.0);
  while (state.KeepRunning()) {
    for (int k = 0; k < 10000; ++k) world.brush({beside(spot, random), radius(random), k % 2 == 0 ? -0.02 : 0.019});
  }
  std::vector<Coordinates> places(20000);
  for (Coordinates& place : places) place = beside(spot, random);
  std::vector<double> heights(places.size());
  const auto best_of = [](const auto& work) {
    return std::min({seconds_for(work), seconds_for(work), seconds_for(work), seconds_for(work)});
  };
  const auto batch = [&](const Ground& ground) { return best_of([&] { ground.heights(places, heights); }); };
  const auto single = [&](const Ground& ground) {
    return best_of([&] {
      for (const Coordinates& place : places) benchmark::DoNotOptimize(ground.height(place));
    });
  };
  state.counters["batch_ratio"] = batch(world.ground()) / batch(natural);
  state.counters["single_ratio"] = single(world.ground()) / single(natural);
  const engine::test::Folder folder;
  state.counters["save_ms"] = 1e3 * seconds_for([&] { world.save(folder / "a.db"); });
  state.counters["load_ms"] = 1e3 * seconds_for([&] { benchmark::DoNotOptimize(World::load(folder / "a.db")); });
  state.counters["undo_ms"] = 1e3 * seconds_for([&] { world.undo(5000); });
}

/// Times a stroke of 2 m, 6 m before the eye, until a 720p view draws a new mesh there and until it has settled.
void stroke_latency(benchmark::State& state, const std::string& preset, const char* viewpoint) {
  World world = World::open(preset);
  const Ground natural = world.ground();
  const Coordinates spot = natural.locate(world.viewpoint(viewpoint).position).where;
  const Camera camera{natural.position({spot.lat - 5.4e-5, spot.lon}, 2), natural.rotation(spot, {.pitch = -15}), 60,
                      1280, 720};
  View view(world, {.morph_seconds = 0});
  std::ignore = view.settle(camera);
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): the benchmark is repeatable.
  double first = 0.0;
  while (state.KeepRunning()) {
    bool settled = false;
    const auto update = [&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(4));
      const ViewFrame& frame = view.update(camera, 0.004);
      settled = frame.settled;
      return !frame.added_meshes.empty();
    };
    first += seconds_for([&] {
      world.brush({beside(spot, random), 2, -0.1});
      while (!update()) {
      }
    });
    while (!settled) update();
  }
  state.counters["first_mesh_ms"] = 1e3 * first / static_cast<double>(state.iterations());
}

BENCHMARK_CAPTURE(stroke_history, earthlike, "earthlike")
    ->Arg(20)
    ->Arg(1)
    ->Iterations(1)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(stroke_history, terra, "terra")->Arg(20)->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(stroke_latency, earthlike, "earthlike", "valley")
    ->Iterations(20)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(stroke_latency, terra, "terra", "landing")
    ->Iterations(20)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(stroke_latency, terra_river, "terra", "valley")
    ->Iterations(20)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace stillpoint
