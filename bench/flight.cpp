// Measures the display system during flights over the presets, at 1280 by 720. Only `on_foot` rasterizes.

#include <algorithm>
#include <ctime>
#include <fstream>
#include <numbers>
#include <thread>

#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <unistd.h>

#include "base/random.h"
#include "graphics/gl/renderer.h"
#include "graphics/scene/camera_controller.h"
#include "graphics/scene/display.h"
#include "graphics/scene/tour.h"
#include "world/file/world_file.h"

namespace stillpoint::engine {
namespace {

constexpr double frame_seconds = 1.0 / 60;

/// By default this uses the thread's own processor time, because with few cores the workers preempt the thread.
template <class Work>
double milliseconds_of(const Work& work, clockid_t clock = CLOCK_THREAD_CPUTIME_ID) {
  const auto now = [clock] {
    timespec time{};
    clock_gettime(clock, &time);
    return 1e3 * static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_nsec);
  };
  const double start = now();
  work();
  return now() - start;
}

double percentile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values[static_cast<std::size_t>(share * static_cast<double>(values.size() - 1))];
}

double resident_megabytes() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

struct Flight {
  explicit Flight(World own = open_world("earthlike")) : world(std::move(own)) { display.prepare(); }

  void go_to(const Viewpoint& viewpoint) { display.transform().center_on(body.ground.shape(), viewpoint); }
  void settle() {
    for (display.cut(); !display.frame({}, frame_seconds).settled;) await_frame();
  }
  void await_frame() {
    const auto period = std::chrono::microseconds(std::lround(1e6 * frame_seconds));
    std::this_thread::sleep_until(due = std::max(due + period, std::chrono::steady_clock::now()));
  }

  World world;
  const Body& body = world.bodies.front();
  ThreadPool pool;
  Display display{world, pool};
  std::chrono::steady_clock::time_point due;
};

/// Adds one-meter balls from 3 km to 10,000 km away, with the same number in each decade of distance.
World world_with_objects(int count) {
  World world = open_world("earthlike");
  const Shape& shape = world.bodies.front().ground.shape();
  const Place& place = world.viewpoints.front().place;
  Random random(1);
  for (int k = 0; k < count; ++k) {
    const glm::dvec3 way = shape.body_from_local(place.where) * local_direction(random.between(0, 360), 0.0);
    const Site site = shape.moved(shape.site(place.where), way * (3e3 * std::pow(1e7 / 3e3, random.between(0, 1))));
    world.objects.add({.motion = {shape.position({site, random.between(0, 1000)})}});
  }
  return world;
}

/// The two worlds run each frame in turn, so that a busy machine slows both equally.
void among_objects(benchmark::State& state) {
  struct Side {
    explicit Side(int count) : flight(world_with_objects(count)) {
      camera_controller.go_to(flight.world.viewpoints.front());
      flight.settle();
    }

    Flight flight;
    Simulation simulation{flight.world};
    CameraController camera_controller{flight.world, simulation, flight.display.transform()};
    std::vector<double> frames;
    std::vector<double> placements;
  };
  std::array<Side, 2> sides{Side(1000), Side(1000000)};
  const Placement placement;
  while (state.KeepRunning()) {
    for (Side& side : sides) {
      Flight& flight = side.flight;
      side.frames.push_back(milliseconds_of([&] {
        side.camera_controller.steer({.move = {0, 1, 0}, .look = {0.3, 0}}, frame_seconds);
        side.simulation.advance(frame_seconds);
        if (flight.display.frame({}, frame_seconds).objects > 0) state.SkipWithError("an object is in range");
      }));
      DrawList list{.eye = flight.display.transform().eye()};
      side.placements.push_back(
          milliseconds_of([&] { placement.place(flight.world, flight.display.transform(), {}, list); }));
      flight.await_frame();
    }
  }
  state.counters["frame_ms_1k"] = percentile(sides[0].frames, 0.5);
  state.counters["frame_ms_1M"] = percentile(sides[1].frames, 0.5);
  state.counters["placement_us_1k"] = 1e3 * percentile(sides[0].placements, 0.5);
  state.counters["placement_us_1M"] = 1e3 * percentile(sides[1].placements, 0.5);
}

/// The camera descends from 20,000 km to 2 m, in real time.
void descent(benchmark::State& state, const char* preset) {
  Flight flight(open_world(preset));
  Renderer renderer;
  const std::vector<TourStop> stops =
      plan_tour(flight.body, flight.world.viewpoints.front(), static_cast<int>(state.max_iterations));
  flight.go_to(stops.front().viewpoint);
  flight.settle();
  renderer.upload(flight.display.frame({}, frame_seconds));
  std::vector<double> frames;
  std::vector<double> coarseness;
  for (auto stop = stops.begin(); state.KeepRunning(); ++stop) {
    frames.push_back(milliseconds_of([&] {
      flight.go_to(stop->viewpoint);
      const DrawList list = flight.display.frame({}, frame_seconds);
      coarseness.push_back(list.terrain.coarseness);
      renderer.upload(list);
    }));
    flight.await_frame();
  }
  state.counters["median_ms"] = percentile(frames, 0.5);
  state.counters["p99_ms"] = percentile(frames, 0.99);
  state.counters["p75_coarseness"] = percentile(coarseness, 0.75);
  state.counters["worst_ms"] = percentile(frames, 1.0);
}

/// The camera flies along the equator in real time, in twelve hops between altitudes of 100 m and 100 km. Its speed is
/// about three times its altitude per second.
void long_flight(benchmark::State& state) {
  Flight flight;
  Renderer renderer;
  std::vector<double> altitudes(state.max_iterations);
  double sum = 0.0;
  for (std::size_t k = 0; k < altitudes.size(); ++k) {
    const double phase = 24.0 * std::numbers::pi * static_cast<double>(k) / static_cast<double>(altitudes.size());
    sum += altitudes[k] = 100.0 * std::pow(1e3, 0.5 - 0.5 * std::cos(phase));
  }
  double share = 0.0;
  for (auto altitude = altitudes.begin(); state.KeepRunning(); ++altitude) {
    const int quarter = static_cast<int>(4.0 * share) + 1;
    share += *altitude / sum;
    flight.go_to({.place = flight.body.place({0.0, -100.0 + 90.0 * share}, *altitude), .attitude = {90, -15}});
    renderer.upload(flight.display.frame({}, frame_seconds));
    double& peak = state.counters[fmt::format("MB_to_{:05}_km", 2500 * std::min(quarter, 4))].value;
    peak = std::max(peak, resident_megabytes());
    flight.await_frame();
  }
}

/// The eye walks north on `terra`. `median_ms` is the main thread's time, as in a descent. `display_ms` is the
/// processor time of every thread for a frame that is not rasterized. `drawn_ms` is the same for a finished picture
/// with one sample for each pixel, which is the whole cost of a frame on a software renderer.
void on_foot(benchmark::State& state, Coordinates start) {
  Flight flight(open_world("terra"));
  Renderer renderer;
  const Shape& shape = flight.body.ground.shape();
  const glm::dmat3 axes = shape.body_from_local(start);
  flight.display.set_sun(flight.world.ephemeris().stars_from({0, true}) * axes * local_direction(120, 42));
  double walked = 0.0;
  const auto step = [&] {
    const Site site = shape.moved(shape.site(start), axes[1] * (walked += 1.5 * frame_seconds));
    flight.go_to({.place = flight.body.place(shape.coordinates(site), 1.7), .attitude = {0, -5}});
    return flight.display.frame({}, frame_seconds);
  };
  step();
  flight.settle();
  renderer.picture(step(), {.samples = 1});
  std::vector<double> frames;
  const double walk = milliseconds_of(
      [&] {
        while (state.KeepRunning()) {
          frames.push_back(milliseconds_of([&] { renderer.upload(step()); }));
          flight.await_frame();
        }
      },
      CLOCK_PROCESS_CPUTIME_ID);
  std::vector<double> pictures(3);
  for (double& picture : pictures)
    picture = milliseconds_of([&] { renderer.picture(step(), {.samples = 1}); }, CLOCK_PROCESS_CPUTIME_ID);
  state.counters["median_ms"] = percentile(frames, 0.5);
  state.counters["display_ms"] = walk / static_cast<double>(frames.size());
  state.counters["drawn_ms"] = percentile(pictures, 0.5);
}

void walk_settings(benchmark::internal::Benchmark* walk) { walk->Iterations(240)->Unit(benchmark::kMillisecond); }

BENCHMARK_CAPTURE(on_foot, , Coordinates{38.003, 4.484})->Name("flight/on_foot/meadow")->Apply(walk_settings);
BENCHMARK_CAPTURE(on_foot, , Coordinates{-42.075, 68.316})->Name("flight/on_foot/woods")->Apply(walk_settings);
BENCHMARK_CAPTURE(on_foot, , Coordinates{15.664, -7.524})->Name("flight/on_foot/tropics")->Apply(walk_settings);
BENCHMARK_CAPTURE(on_foot, , Coordinates{-83.534, -46.423})->Name("flight/on_foot/ice")->Apply(walk_settings);
BENCHMARK_CAPTURE(descent, , "earthlike")->Name("flight/descent")->Iterations(1200)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(descent, , "terra")->Name("flight/descent_terra")->Iterations(1200)->Unit(benchmark::kMillisecond);
BENCHMARK(long_flight)->Name("flight/10000_km")->Iterations(8400)->Unit(benchmark::kMillisecond);
BENCHMARK(among_objects)->Name("flight/among_objects")->Iterations(600)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace stillpoint::engine
