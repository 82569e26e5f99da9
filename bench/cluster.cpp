// Compares the processor time and the objects in memory that a single server and a four-node cluster use under the same
// load. All the processes run on this machine.

#include <benchmark/benchmark.h>

#include "net/transport/websocket.h"
#include "support/clustered.h"

namespace stillpoint::engine {
namespace {

using Processes = std::vector<std::unique_ptr<test::Process>>;

// The load is small enough that the bots and seven processes do not saturate two cores. A starved cluster would do less
// work.
constexpr int players = 540;
constexpr int flyers = 450;
constexpr int writes_a_second = 20;
constexpr std::chrono::seconds measured{10};

double seconds_used(const test::Process& process) {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(process.id(), &clock) != 0 || clock_gettime(clock, &time) != 0) return NAN;
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

/// Returns the percentage of a core that each process uses while objects are created at `rate`, through all the URLs.
std::vector<double> percents(const std::vector<const Processes*>& groups, const std::vector<std::string>& urls,
                             int rate) {
  const auto read = [&] {
    std::vector<double> all;
    for (const Processes* group : groups) {
      for (const auto& process : *group) all.push_back(seconds_used(*process));
    }
    return all;
  };
  const std::vector<double> before = read();
  const net::Clock::time_point start = net::Clock::now();
  std::vector<std::jthread> writers;
  for (int writer = 0; writer < 30 && rate > 0; ++writer) {
    writers.emplace_back([&, writer] {
      for (int k = writer; k < rate * measured.count(); k += 30) {
        std::this_thread::sleep_until(start + std::chrono::microseconds(1'000'000LL * k / rate));
        test::http(urls[k % urls.size()], "POST /api/v1/objects",
                   fmt::format(R"({{"at": [{}, {}, 1]}})", std::asin(k % 199 / 100.0 - 0.99) * 57.29, 137.5 * k));
      }
    });
  }
  writers.clear();
  std::this_thread::sleep_until(start + measured);
  std::vector<double> used = read();
  const double seconds = net::seconds_between(start, net::Clock::now());
  for (std::size_t k = 0; k < used.size(); ++k) used[k] = 100.0 * (used[k] - before[k]) / seconds;
  return used;
}

/// Adds flyers evenly over the planet. They never sleep.
void add_flyers(const std::vector<std::string>& urls) {
  std::vector<std::jthread> writers;
  writers.reserve(30);
  for (int writer = 0; writer < 30; ++writer) {
    writers.emplace_back([&, writer] {
      for (int k = writer; k < flyers; k += 30) {
        test::http(urls[k % urls.size()], "POST /api/v1/objects",
                   fmt::format(R"({{"at": [{}, {}, 9000], "mass": 1, "motion": "flyer", "velocity": [20, 0, 0]}})",
                               std::asin(2.0 * (k + 0.5) / flyers - 1.0) * 57.29, 137.5 * k));
      }
    });
  }
}

/// Adds 400 settlements of 100 fixed objects, evenly over the planet.
void add_settlements(const std::vector<std::string>& urls) {
  for (int k = 0; k < 400; ++k) {
    std::string changes;
    for (int part = 0; part < 100; ++part) {
      changes += fmt::format(R"({}{{"add": {{"at": [{}, {}, 1]}}}})", part == 0 ? "" : ",",
                             std::asin((k + 0.5) / 200 - 1.0) * 57.29 + 1e-4 * (part % 10), 137.5 * k + 1e-5 * part);
    }
    test::http(urls[k % urls.size()], "POST /api/v1/batch", R"({"changes": [)" + changes + "]}");
  }
}

/// Measures five loads: none; the bots; the bots with moving objects and some writes; the objects alone; and the
/// objects with many writes.
std::map<std::string, std::vector<double>> measure(const test::Folder& folder,
                                                   const std::vector<const Processes*>& groups,
                                                   const std::vector<std::string>& urls, benchmark::State& state) {
  std::map<std::string, std::vector<double>> used;
  add_settlements(urls);
  // A cluster takes a while to spread its regions.
  if (urls.size() > 1) std::this_thread::sleep_for(std::chrono::seconds(20));
  used["idle"] = percents(groups, urls, 0);
  std::string list;
  for (const std::string& url : urls) list += (list.empty() ? "" : ",") + url;
  // The bots connect to the nodes in turn, so every crowd is on all four nodes, and each node receives every player.
  test::Process bots(folder,
                     fmt::format("'{}' bots --count {} --seconds 40 --connect {}", STILLPOINT_PROGRAM, players, list));
  test::eventually(
      [&] { return test::metric_of(urls.back(), "players") * static_cast<double>(urls.size()) == players; },
      std::chrono::milliseconds(200));
  std::this_thread::sleep_for(std::chrono::seconds(8));
  used["players"] = percents(groups, urls, 0);
  add_flyers(urls);
  std::this_thread::sleep_for(std::chrono::seconds(3));
  used["all"] = percents(groups, urls, writes_a_second);
  double objects = 0.0;
  for (const std::string& url : urls)
    objects = std::max(
        objects, test::metric_of(url, "objects") + (urls.size() > 1 ? test::metric_of(url, "copied_objects") : 0.0));
  state.counters[urls.size() == 1 ? "in_memory_lone" : "in_memory_node_most"] = objects;
  bots.end(0);
  used["objects"] = percents(groups, urls, 0);
  used["writes"] = percents(groups, urls, 500);
  for (const std::string name : {"dropped", "neighbors", "updates_per_second", "moves_per_second", "latency_p99_ms"}) {
    const std::size_t at = bots.out().find(name);
    state.counters[(urls.size() == 1 ? "lone_" : "cluster_") + name] =
        at == std::string::npos ? NAN : std::stod(bots.out().substr(at + name.size()));
  }
  return used;
}

void four_nodes(benchmark::State& state) {
  while (state.KeepRunning()) {
    test::Clustered cluster(3);
    Processes lone;
    lone.push_back(std::make_unique<test::Process>(cluster.folder,
                                                   "'" STILLPOINT_PROGRAM "' serve earthlike --listen 127.0.0.1:0"));
    for (const auto& [load, used] : measure(cluster.folder, {&lone}, {lone[0]->url()}, state))
      state.counters[load + "_lone"] = used[0];
    lone.clear();

    cluster.start_servers();
    for (int k = 0; k < 4; ++k) cluster.add_node("", "earthlike");
    for (const auto& [load, used] : measure(cluster.folder, {&cluster.nodes, &cluster.servers}, cluster.urls, state)) {
      const double most = *std::max_element(used.begin(), used.begin() + 4);
      state.counters[load + "_node_most"] = most;
      state.counters[load + "_nats_most"] = *std::max_element(used.begin() + 4, used.end());
      state.counters[load + "_node_over_lone"] = most / state.counters[load + "_lone"].value;
    }
    state.counters["regions"] = test::metric_of(cluster.urls[0], "world_regions");
  }
}

BENCHMARK(four_nodes)->Name("cluster/four_nodes")->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);

}  // namespace
}  // namespace stillpoint::engine
