// Measures a server under load from bots on `earthlike`. The server and the bots run in separate processes.

#include "net/server/server.h"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "base/random.h"
#include "base/space/region.h"
#include "support/served.h"
#include "world/file/world_file.h"

namespace stillpoint::engine {
namespace {

/// Places named crates and balls evenly on the ground, over a square of 100 km that is centered on the bots.
void store_objects(const std::filesystem::path& database, int count) {
  server::Settings settings = server::settings_for("earthlike");
  settings.database = database;
  World world = open_world("earthlike");
  Simulation simulation(world);
  net::Loop loop;
  server::AuthoritativeWorld authority(world, simulation, loop, settings);
  const Ground& ground = world.bodies.front().ground;
  const Region region = Region::square(ground.shape(), world.viewpoints.front().place.where, 1e5);
  Random random(1);
  std::vector<Site> sites(count);
  for (Site& site : sites) site = region.site(random.between(0, 1), random.between(0, 1));
  std::vector<double> heights(count);
  ground.heights(sites, heights);
  for (int k = 0; k < count; ++k) {
    simulation.add({.name = fmt::format("thing{}", k),
                    .motion = {ground.shape().position({sites[k], heights[k] + 0.5})},
                    .shape = {.form = k % 2 == 0 ? Form::box : Form::sphere}});
  }
  authority.storage->flush();
}

double number_after(const std::string& text, const std::string& label) {
  const std::size_t at = text.find(label);
  return at == std::string::npos ? NAN : std::stod(text.substr(at + label.size()));
}

void crowd(benchmark::State& state) {
  const test::Folder folder;
  store_objects(folder / "earthlike.db", 1000000);
  while (state.KeepRunning()) {
    const net::Clock::time_point start = net::Clock::now();
    test::Process server(folder, "'" STILLPOINT_PROGRAM "' serve earthlike --listen 127.0.0.1:0 --quiet");
    const std::string url = server.url();
    state.counters["start_s"] = net::seconds_between(start, net::Clock::now());
    test::Process bots(folder, "'" STILLPOINT_PROGRAM "' bots --count 1000 --seconds 40 --connect " + url);
    // The metrics cover the last 600 ticks, so they are read 35 s after all the bots have joined, while they are still
    // walking.
    test::eventually(
        [&] { return number_after(test::http(url, "GET /metrics").body, "\nstillpoint_players ") == 1000; });
    std::this_thread::sleep_for(std::chrono::seconds(35));
    const std::string metrics = test::http(url, "GET /metrics").body;
    if (bots.end(0) != 0) state.SkipWithError("the bots failed");
    state.counters["objects"] = number_after(metrics, "\nstillpoint_objects ");
    for (const auto& [name, quantile] :
         {std::pair("tick_median_ms", "0.5"), {"tick_p99_ms", "0.99"}, {"tick_worst_ms", "1"}})
      state.counters[name] = 1000.0 * number_after(metrics, fmt::format("{{quantile=\"{}\"}}", quantile));
    for (const char* name : {"connected", "dropped", "corrected", "neighbors", "updates_per_second", "moves_per_second",
                             "latency_p99_ms", "bytes_per_client_per_second"})
      state.counters[name] = number_after(bots.out(), name);
    std::ostringstream status;
    status << std::ifstream(fmt::format("/proc/{}/status", server.id())).rdbuf();
    state.counters["server_peak_MB"] = number_after(status.str(), "VmHWM:") * 1024 / 1e6;
  }
}

BENCHMARK(crowd)->Name("server/1000_clients")->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);

}  // namespace
}  // namespace stillpoint::engine
