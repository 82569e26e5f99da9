// Measures sensors on `earthlike` through the public API, on one thread unless a name says otherwise. Embree casts the
// same rays at a baked mesh of the same ground, and is not charged for making it.

#include <numeric>
#include <random>

#include <benchmark/benchmark.h>
#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include "stillpoint/site.h"

namespace stillpoint {
namespace {

constexpr Coordinates stony_shore{42.56601, -60.49091};
constexpr Coordinates forest{50.085, -122.3066};
constexpr int sweeps = 20;

World fresh_world(int threads = 1) { return World::open("earthlike", {.queries = {.threads = threads}}); }

/// Returns where a rover has its sensors, after driving east by 15 cm for each step.
Vec3 mast_at(const Site& site, int step) { return {0.15 * step, 0.0, site.height(0.15 * step, 0.0) + 2.0}; }

struct Drive {
  Coordinates where = stony_shore;
  bool warm = false;
  bool exact = false;
  bool scatter = false;
  int threads = 1;
};

/// Returns what the sweeps of one drive met.
std::vector<What> drive(const Site& site, const Drive& kind) {
  Lidar lidar = Lidar::spinning();
  if (kind.exact) lidar.tolerance = lidar.spread = 0.0;
  std::vector<What> met;
  for (int step = 0; step < sweeps; ++step) {
    const Returns returns =
        site.scan(lidar, Pose::at(mast_at(site, step)), {.targets = {.sea = false, .scatter = kind.scatter}});
    met.insert(met.end(), returns.what.begin(), returns.what.end());
  }
  return met;
}

void lidar(benchmark::State& state, const Drive& kind) {
  Site site(fresh_world(kind.threads), kind.where);
  std::vector<What> met = drive(site, kind);
  while (state.KeepRunning()) {
    state.PauseTiming();
    if (!kind.warm) site = Site(fresh_world(kind.threads), kind.where);
    state.ResumeTiming();
    met = drive(site, kind);
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(met));
  state.counters["share_scatter"] = static_cast<double>(std::ranges::count(met, What::scatter)) / std::ssize(met);
}

/// Makes a scene of the site's ground, with a vertex every 20 cm.
RTCScene baked_scene(RTCDevice device, const Site& site) {
  constexpr unsigned side = 1031;
  const SiteGrid grid{{-102.0, -103.0}, 0.2, side, side};
  const std::vector<double> heights = site.heights(grid);
  RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
  auto* vertex = static_cast<std::array<float, 3>*>(
      rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 12, heights.size()));
  auto* triangle = static_cast<std::array<unsigned, 3>*>(rtcSetNewGeometryBuffer(
      mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 12, std::size_t{2} * (side - 1) * (side - 1)));
  for (unsigned row = 0; row < side; ++row) {
    for (unsigned column = 0; column < side; ++column) {
      const unsigned k = row * side + column;
      vertex[k] = {static_cast<float>(grid.corner.east + column * grid.spacing),
                   static_cast<float>(grid.corner.north + row * grid.spacing), static_cast<float>(heights[k])};
      if (row + 1 == side || column + 1 == side) continue;
      *triangle++ = {k, k + 1, k + side + 1};
      *triangle++ = {k, k + side + 1, k + side};
    }
  }
  rtcCommitGeometry(mesh);
  RTCScene scene = rtcNewScene(device);
  rtcAttachGeometry(scene, mesh);
  rtcReleaseGeometry(mesh);
  rtcCommitScene(scene);
  return scene;
}

bool embree_hits(RTCScene scene, const Vec3& origin, const Vec3& direction) {
  const auto narrow = [](double value) { return static_cast<float>(value); };
  RTCRayHit query{{narrow(origin.x), narrow(origin.y), narrow(origin.z), 0.0F, narrow(direction.x), narrow(direction.y),
                   narrow(direction.z), 0.0F, 100.0F, ~0U}};
  query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
#if RTC_VERSION_MAJOR >= 4
  rtcIntersect1(scene, &query);
#else
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  rtcIntersect1(scene, &context, &query);
#endif
  return query.hit.geomID != RTC_INVALID_GEOMETRY_ID;
}

void embree_lidar(benchmark::State& state) {
  const Site site(fresh_world(), stony_shore);
  RTCDevice device = rtcNewDevice("threads=1");
  RTCScene scene = baked_scene(device, site);
  const std::vector<Vec3> directions = Lidar::spinning().directions;
  const std::vector<What> ours = drive(site, {});
  std::size_t agreed = 0;
  while (state.KeepRunning()) {
    agreed = 0;
    auto own = ours.begin();
    for (int step = 0; step < sweeps; ++step) {
      const Vec3 origin = mast_at(site, step);
      for (const Vec3& direction : directions)
        agreed += embree_hits(scene, origin, direction) == (*own++ == What::ground) ? 1 : 0;
    }
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(ours));
  state.counters["share_agreed"] = static_cast<double>(agreed) / std::ssize(ours);
  rtcReleaseScene(scene);
  rtcReleaseDevice(device);
}

/// Drops spheres with a radius of 0.5 m from 3 m, one call each, within 5 m of one place. The cache starts cold.
void sweeps_near_one_place(benchmark::State& state) {
  constexpr int count = 5000;
  while (state.KeepRunning()) {
    const World world = fresh_world();
    const Site site(world, stony_shore);
    const Vec3 down = site.motion().rotation * Vec3{0, 0, -1};
    std::mt19937_64 random(state.iterations());
    std::uniform_real_distribution<double> across(-5, 5);
    for (int k = 0; k < count; ++k) {
      const EastNorth at{across(random), across(random)};
      const Position from = site.motion(Pose::at({at.east, at.north, site.height(at.east, at.north) + 3.0})).position;
      benchmark::DoNotOptimize(world.cast({.origin = from, .direction = down, .radius = 0.5}));
    }
  }
  state.SetItemsProcessed(state.iterations() * count);
}

/// An item is one picture of depth, normals and labels. The time includes the first, whose cache is cold.
void rover_camera(benchmark::State& state, const Coordinates& where) {
  const Site site(fresh_world(), where);
  for (int step = 0; state.KeepRunning(); ++step) {
    benchmark::DoNotOptimize(site.render(Pinhole::with_fov(60, 320, 240),
                                         Pose::of_camera(mast_at(site, step), {90, -10}), {.color = false}));
  }
  state.SetItemsProcessed(state.iterations());
}

/// An item is one azimuth of the horizon, or one point's sunlight, 2 m above the Moon's south pole. The cache starts
/// cold.
void polar_sun(benchmark::State& state, bool horizon) {
  constexpr int count = 360;
  while (state.KeepRunning()) {
    const Site site(World::open("moon", {.queries = {.threads = 1}}), {-89.45, -137.4});
    std::vector<double> azimuths(count);
    std::iota(azimuths.begin(), azimuths.end(), 0.0);
    std::vector<Vec3> masts;
    masts.reserve(count);
    for (const double north : azimuths) masts.push_back({0.0, north, site.height(0.0, north) + 2.0});
    benchmark::DoNotOptimize(horizon ? site.horizon(masts[0], azimuths)
                                     : site.sunlight(masts, {.sun = Vec3{1, 0, 0.026}}));
  }
  state.SetItemsProcessed(state.iterations() * count);
}

[[maybe_unused]] const bool sensors_registered = [] {
  benchmark::RegisterBenchmark("lidar/embree", embree_lidar);
  for (const auto& [name, kind] : {std::pair<const char*, Drive>("lidar/cold", {}),
                                   {"lidar/warm", {.warm = true}},
                                   {"lidar/cold_on_all_cores", {.threads = 0}},
                                   {"lidar/warm_on_all_cores", {.warm = true, .threads = 0}},
                                   {"lidar/forest_cold", {.where = forest, .scatter = true}},
                                   {"lidar/forest_warm", {.where = forest, .warm = true, .scatter = true}},
                                   {"lidar/exact", {.exact = true}}})
    benchmark::RegisterBenchmark(name, lidar, kind)->UseRealTime();
  benchmark::RegisterBenchmark("sweeps/near_one_place", sweeps_near_one_place);
  benchmark::RegisterBenchmark("camera/shore", rover_camera, stony_shore)->Iterations(100);
  benchmark::RegisterBenchmark("camera/forest", rover_camera, forest)->Iterations(100);
  benchmark::RegisterBenchmark("sun/horizon", polar_sun, true);
  benchmark::RegisterBenchmark("sun/sunlight", polar_sun, false);
  return true;
}();

}  // namespace
}  // namespace stillpoint
