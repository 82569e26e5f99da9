// Measures the wall time and peak memory of whole commands. Each runs as a new process on all cores.

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "base/random.h"
#include "child.h"

namespace stillpoint::engine {
namespace {

/// A nonempty `variable` is added to the command's environment.
void time_command(benchmark::State& state, const std::vector<std::string>& arguments,
                  const std::string& variable = "") {
  std::vector<std::string> words{STILLPOINT_PROGRAM};
  words.insert(words.end(), arguments.begin(), arguments.end());
  while (state.KeepRunning()) {
    const std::optional<ChildCost> cost = run_child(words, variable);
    if (!cost) return state.SkipWithError("the command failed");
    state.counters["peak_MB"] = cost->peak_megabytes;
  }
}

void render(benchmark::State& state, const char* viewpoint, const char* variable) {
  const std::string picture = scratch("view.png");
  const std::string stats = scratch("stats.json");
  time_command(state, {"render", "earthlike", "--viewpoint", viewpoint, "-o", picture, "--stats", stats}, variable);
  std::ifstream text(stats);
  for (std::string word; text >> word;) {
    if (word == "\"triangles\":") text >> state.counters["triangles"].value;
  }
  std::filesystem::remove(picture);
  std::filesystem::remove(stats);
}

void cast_rays(benchmark::State& state, const char* viewpoint) {
  const std::string picture = scratch("view.png");
  time_command(state, {"render", "earthlike", "--viewpoint", viewpoint, "--renderer", "raycast", "--size", "640x360",
                       "-o", picture});
  std::filesystem::remove(picture);
}

void height_points(benchmark::State& state) {
  const std::string points = scratch("points.csv");
  {
    std::ofstream file(points);
    Random random(1);
    file << "lat,lon\n";
    for (std::int64_t row = 0; row < state.range(0); ++row) {
      file << fmt::format("{:.7f},{:.7f}\n", random.between(-90, 90), random.between(-180, 180));
    }
  }
  time_command(state, {"height", "earthlike", "--points", points});
  state.SetItemsProcessed(state.iterations() * state.range(0));
  std::filesystem::remove(points);
}

[[maybe_unused]] const bool commands_registered = [] {
  for (auto* command :
       {benchmark::RegisterBenchmark("render/landing", render, "landing", ""),
        benchmark::RegisterBenchmark("render/valley", render, "valley", ""),
        benchmark::RegisterBenchmark("render/valley_first_run", render, "valley", "MESA_SHADER_CACHE_DISABLE=true"),
        benchmark::RegisterBenchmark("render/summit", render, "summit", ""),
        benchmark::RegisterBenchmark("raycast/landing", cast_rays, "landing"),
        benchmark::RegisterBenchmark("raycast/valley", cast_rays, "valley"),
        benchmark::RegisterBenchmark("raycast/summit", cast_rays, "summit"),
        benchmark::RegisterBenchmark("raycast/sunset", cast_rays, "sunset"),
        benchmark::RegisterBenchmark("height/points", height_points)->Arg(1000000)->Arg(10000000)}) {
    command->UseRealTime()->Unit(benchmark::kSecond)->Iterations(3);
  }
  return true;
}();

}  // namespace
}  // namespace stillpoint::engine
