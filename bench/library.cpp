// Measures queries on `earthlike`, on one thread, through the public API. The locations are all on land,
// because rays over the sea are far from any ground and so are many times faster.

#include <algorithm>
#include <chrono>

#include <benchmark/benchmark.h>

#include "spots.h"

namespace stillpoint {
namespace {

struct Rays {
  std::size_t count;
  double altitude;
  double pitch;
  double range = unlimited;
  double radius = 0;
  bool singly = false;
  bool scatter = true;
  double tolerance = 0;
};

void rays(benchmark::State& state, const Rays& kind) {
  const auto fresh = [] { return World::open("earthlike", {.queries = {.threads = 1}}); };
  World world = fresh();
  const Ground ground = world.ground();
  std::vector<Ray> batch;
  for (const auto& [where, heading] : spots_on_land(ground, kind.count, 1)) {
    batch.push_back({ground.position(where, kind.altitude),
                     ground.rotation(where, {heading, kind.pitch}) * Vec3{0, 1, 0}, kind.range, kind.radius});
    batch.back().scatter = kind.scatter;
    batch.back().tolerance = kind.tolerance;
  }
  std::vector<Hit> hits(batch.size());
  while (state.KeepRunning()) {
    // In a new world, every ray is at a place never seen.
    state.PauseTiming();
    world = fresh();
    state.ResumeTiming();
    if (!kind.singly) world.cast(batch, hits);
    for (std::size_t k = 0; kind.singly && k < batch.size(); ++k) hits[k] = world.cast(batch[k]);
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(batch));
  state.counters["share_hit"] =
      1.0 - static_cast<double>(std::ranges::count(hits, Hit::What::nothing, &Hit::what)) / std::ssize(hits);
}

/// Measures heights with no edits, and with 10,000 edits elsewhere. The two alternate, so that a busy machine slows
/// both equally.
void heights_among_edits(benchmark::State& state, std::size_t batch) {
  World world = World::open("earthlike");
  const Ground plain = world.ground();
  for (const Spot& spot : spots_on_land(plain, 10000, 3))
    world.flatten({.path = {{spot.where}}, .radius = 50, .falloff = 30});
  const std::array grounds{plain, world.ground()};
  std::vector<Coordinates> places;
  for (const Spot& spot : spots_on_land(plain, 8192, 4)) places.push_back(spot.where);
  std::vector<double> heights(batch);
  std::array<std::chrono::duration<double>, 2> spent{};
  while (state.KeepRunning()) {
    for (const int which : {0, 1}) {
      const auto start = std::chrono::steady_clock::now();
      for (std::size_t k = 0; k < places.size(); k += batch)
        grounds[which].heights(std::span(places).subspan(k, batch), heights);
      spent[which] += std::chrono::steady_clock::now() - start;
    }
  }
  state.counters["plain_per_second"] = static_cast<double>(state.iterations() * std::ssize(places)) / spent[0].count();
  state.counters["times_as_slow"] = spent[1] / spent[0];
}

[[maybe_unused]] const bool library_registered = [] {
  for (auto [name, kind] : {std::pair<std::string, Rays>("rays/vertical", {20000, 1000, -90}),
                            {"rays/level_100m", {10000, 2, 0, 100}},
                            {"rays/level_unlimited", {10000, 2, 0}},
                            {"rays/from_orbit", {5000, 400000, -45}}}) {
    benchmark::RegisterBenchmark(name.c_str(), rays, kind);
    kind.scatter = false;
    benchmark::RegisterBenchmark((name + "_bare").c_str(), rays, kind);
  }
  benchmark::RegisterBenchmark("rays/vertical_singly", rays,
                               Rays{.count = 2000, .altitude = 1000, .pitch = -90, .singly = true});
  benchmark::RegisterBenchmark("rays/level_100m_singly", rays,
                               Rays{.count = 1000, .altitude = 2, .pitch = 0, .range = 100, .singly = true});
  benchmark::RegisterBenchmark(
      "rays/level_100m_with_tolerance", rays,
      Rays{.count = 1000, .altitude = 2, .pitch = 0, .range = 100, .scatter = false, .tolerance = 0.02});
  benchmark::RegisterBenchmark("rays/sphere_dropped", rays, Rays{200, 3, -90, unlimited, 0.5});
  benchmark::RegisterBenchmark("edits/heights_in_batches", heights_among_edits, 8192);
  benchmark::RegisterBenchmark("edits/heights_singly", heights_among_edits, 1);
  return true;
}();

}  // namespace
}  // namespace stillpoint
