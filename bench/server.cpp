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
  const auto count = static_cast<int>(state.range(0));
  const test::Folder folder;
  store_objects(folder / "earthlike.db", 1000000);
  while (state.KeepRunning()) {
    const net::Clock::time_point start = net::Clock::now();
    test::Process server(folder, "'" STILLPOINT_PROGRAM "' serve earthlike --listen 127.0.0.1:0 --quiet");
    const std::string url = server.url();
    state.counters["start_s"] = net::seconds_between(start, net::Clock::now());
    test::Process bots(
        folder, "'" STILLPOINT_PROGRAM "' bots --count " + std::to_string(count) + " --seconds 45 --connect " + url);
    // The metrics cover the last 600 ticks, so they are read 35 s after all the bots have joined, while they are still
    // walking.
    test::eventually(
        [&] { return number_after(test::http(url, "GET /metrics").body, "\nstillpoint_players ") == count; },
        std::chrono::milliseconds(200));
    std::this_thread::sleep_for(std::chrono::seconds(35));
    const std::string metrics = test::http(url, "GET /metrics").body;
    if (bots.end(0) != 0) state.SkipWithError(("the bots failed: " + bots.err()).c_str());
    state.counters["pace"] = number_after(metrics, "\nstillpoint_pace ");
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

/// Applies a player's load to a server with 30 bots for 15 s, and measures the pace of the world and of the bots'
/// updates. `load` gets a function that sends a request with the player's token.
template <class Load>
void endure(benchmark::State& state, const Load& load) {
  const test::Folder folder;
  folder.write("w.toml", "format = 1\n[[body]]\npreset = 'earthlike'\n[server]\nreach = 1e8\n");
  const auto token = [&](const std::string& words) {
    test::Process process(folder, "'" STILLPOINT_PROGRAM "' token add " + words + " --db w.db");
    process.end(0);
    return process.out().substr(0, process.out().find('\n'));
  };
  const std::string root = token("root --role admin");
  folder.write("token", root);
  const std::string eve = token("eve");
  while (state.KeepRunning()) {
    test::Process server(folder, "'" STILLPOINT_PROGRAM "' serve w.toml --listen 127.0.0.1:0");
    const std::string url = server.url();
    const auto read = [&](const std::string& path) {
      return test::http(url, "GET " + path, "", "Authorization: Bearer " + root + "\r\n").body;
    };
    test::Process bots(folder,
                       "'" STILLPOINT_PROGRAM "' bots --count 30 --seconds 17 --token-file token --connect " + url);
    std::this_thread::sleep_for(std::chrono::seconds(2));
    const net::Clock::time_point start = net::Clock::now();
    const double time = number_after(read("/api/v1/world"), "\"time\":");
    std::atomic<int> accepted = 0;
    const std::jthread player([&](const std::stop_token& stop) {
      const auto send = [&](const std::string& line, const std::string& body) {
        accepted += test::http(url, line, body, "Authorization: Bearer " + eve + "\r\n").status / 100 == 2 ? 1 : 0;
      };
      for (int k = 0; !stop.stop_requested(); ++k) {
        load(send, k);
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
      }
    });
    std::this_thread::sleep_for(std::chrono::seconds(15));
    state.counters["pace"] =
        (number_after(read("/api/v1/world"), "\"time\":") - time) / net::seconds_between(start, net::Clock::now());
    const std::string metrics = read("/metrics");
    for (const auto& [name, quantile] : {std::pair("tick_p99_ms", "0.99"), {"tick_worst_ms", "1"}})
      state.counters[name] = 1000.0 * number_after(metrics, fmt::format("{{quantile=\"{}\"}}", quantile));
    state.counters["slowed"] = number_after(metrics, "\nstillpoint_slowed_objects ");
    state.counters["accepted"] = accepted.load();
    if (bots.end(0) != 0) state.SkipWithError("the bots failed");
    for (const char* name : {"updates_per_second", "latency_p99_ms"})
      state.counters[name] = number_after(bots.out(), name);
  }
}

enum class Abuse : std::uint8_t { none, slabs, pile, missiles, roads, batches, heights, tiles };

/// The costliest things that a player can ask for within the default quotas, anywhere on the planet.
void abuse(benchmark::State& state, Abuse kind) {
  const Coordinates peak = open_world("earthlike").find_viewpoint("summit").place.where;
  const auto near = [&](double north, double east) {
    return fmt::format("{}, {}", peak.lat + north / 111e3, peak.lon + east / 111e3);
  };
  Random random(1);
  endure(state, [&](const auto& send, int k) {
    const auto add = [&](const std::string& keys) { k < 32 ? send("POST /api/v1/objects", "{" + keys + "}") : void(); };
    const double lat = random.between(-70, 70);
    const double lon = random.between(-170, 170);
    std::string list;
    switch (kind) {
      case Abuse::none:
        return;
      case Abuse::slabs:
        return add(fmt::format(R"("at": [{}, 60], "size": [100, 100, 2], "mass": 1e6)", near(150 * k, 0)));
      case Abuse::pile:
        for (int point = 0; point < 250; ++point) {
          const glm::dvec3 way =
              90.0 * glm::normalize(glm::dvec3(random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)));
          list += fmt::format("{}[{}, {}, {}]", point == 0 ? "" : ",", way.x, way.y, way.z);
        }
        return add(fmt::format(R"("at": [{}, 100], "points": [{}], "mass": 1e6)", near(k, 0), list));
      case Abuse::missiles:
        return add(fmt::format(R"("at": [{}, {}, 99], "radius": 99, "mass": 1e9, "velocity": [999, 0, 0])", lat, lon));
      case Abuse::roads:
        for (int point = 0; point < 64; ++point)
          list += fmt::format("{}[{}, {}]", point == 0 ? "" : ",", lat + 2.5e-4 * point, lon);
        return send("POST /api/v1/edits", fmt::format(R"({{"path": [{}], "width": 200, "falloff": 99}})", list));
      case Abuse::batches:
        for (int part = 0; part < 1000; ++part)
          list += fmt::format(R"({{"add": {{"at": [{}, {}, 1], "radius": 99}}}},)", random.between(-70, 70),
                              random.between(-170, 170));
        return send("POST /api/v1/batch", R"({"changes": [)" + list.substr(0, list.size() - 1) + "]}");
      case Abuse::heights:
        return send(fmt::format("GET /api/v1/height?lat={}&lon={}", lat, lon), "");
      case Abuse::tiles:
        return send(fmt::format("GET /map/tiles/0/10/{}/{}.png", k * 37 % 2048, k * 11 % 1024), "");
    }
  });
}

[[maybe_unused]] const bool abuses_registered = [] {
  for (int kind = 0;
       const std::string name : {"none", "slabs", "pile", "missiles", "roads", "batches", "heights", "tiles"}) {
    benchmark::RegisterBenchmark(("server/abuse/" + name).c_str(), abuse, static_cast<Abuse>(kind++))
        ->Iterations(1)
        ->UseRealTime()
        ->Unit(benchmark::kSecond);
  }
  return true;
}();

BENCHMARK(crowd)->Name("server/clients")->Arg(1000)->Arg(2500)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);

}  // namespace
}  // namespace stillpoint::engine
