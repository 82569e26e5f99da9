// Measures what a host pays: the native peer of the WebAssembly heights in wasm.mjs, and the cost of drawing a view.

#include <benchmark/benchmark.h>

#include "stillpoint/colliders.h"
#include "stillpoint/scenery.h"
#include "world/file/world_file.h"

namespace stillpoint {
namespace {

/// Returns the places of wasm.mjs: a spiral over the whole globe, or a grid with a step of about 10 m.
std::vector<Coordinates> host_places(bool scattered) {
  constexpr int side = 256;
  std::vector<Coordinates> places(std::size_t{side} * side);
  for (int k = 0; k < side * side; ++k) {
    const double turns = k * 0.618033988749895;
    const int row = k / side;
    places[k] = scattered ? Coordinates{std::fmod(k * 0.754877666246693, 1.0) * 160.0 - 80.0,
                                        std::fmod(turns, 1.0) * 360.0 - 180.0}
                          : Coordinates{44.15 + row * 1e-4, -136.05 + k % side * 1e-4};
  }
  return places;
}

void sse4_heights(benchmark::State& state, const std::string& preset, bool scattered) {
  const std::vector<engine::Simd> available = engine::available_simd();
  if (std::ranges::count(available, engine::Simd::sse4) == 0) return state.SkipWithError("this processor has no SSE4");
  const engine::Ground ground = engine::open_world(preset, engine::Simd::sse4).bodies.front().ground;
  const std::vector<Coordinates> places = host_places(scattered);
  std::vector<engine::Site> sites(places.size());
  const auto run = [&] {
    std::ranges::transform(places, sites.begin(), [&](const Coordinates& where) { return ground.shape().site(where); });
    benchmark::DoNotOptimize(ground.heights(sites));
  };
  run();
  while (state.KeepRunning()) run();
  state.SetItemsProcessed(state.iterations() * std::ssize(places));
}

template <class... Vectors>
double megabytes(const Vectors&... vectors) {
  return static_cast<double>((std::span(vectors).size_bytes() + ...)) / 1e6;
}

/// Counts the draws and the bytes on the GPU of one 1080p picture, from a `View` and from a `Scenery`.
void view_cost(benchmark::State& state, const std::string& preset) {
  const World world = World::open(preset);
  const Motion eye = world.viewpoint("valley");
  const Camera camera{eye.position, eye.rotation, 60.0, 1920, 1080};
  View view(world);
  const ViewFrame& patches = view.settle(camera);
  double view_megabytes = 0.0;
  for (const PatchId id : patches.added_meshes) {
    const MeshData mesh = view.mesh(id);
    view_megabytes += megabytes(mesh.high, mesh.low, mesh.morph_offsets, mesh.morph_slots);
  }
  for (const PatchId id : patches.added_tiles) {
    const TileData tile = view.tile(id);
    view_megabytes +=
        megabytes(tile.color, tile.normals, tile.weights[0], tile.weights[1], tile.water_depths, tile.water_flows);
  }
  state.counters["view_draws"] = static_cast<double>(patches.draws.size());
  state.counters["view_MB"] = view_megabytes;

  Scenery scenery(world);
  const SceneryFrame& first = scenery.settle(camera, {});
  const auto is_terrain = [](const char* name) { return std::string_view(name).starts_with("patch_"); };
  for (const TextureUpload& upload : first.uploads)
    state.counters["scenery_terrain_MB"].value += is_terrain(upload.name) ? megabytes(upload.texels) : 0.0;
  for (const TextureInfo& texture : first.textures) {
    constexpr std::array texel_bytes{1, 4, 4, 2, 8, 16};
    const double bytes = texel_bytes.at(static_cast<int>(texture.format)) * (texture.mipmaps ? 4.0 / 3.0 : 1.0);
    state.counters[is_terrain(texture.name) ? "scenery_atlas_MB" : "scenery_other_MB"].value +=
        bytes * texture.width * texture.height * texture.depth / 1e6;
  }
  for (const SceneryDraw& draw : first.draws) state.counters["scenery_instances_MB"].value += megabytes(draw.instances);
  state.counters["scenery_draws"] = static_cast<double>(first.draws.size());
  while (state.KeepRunning()) scenery.update(camera, {}, 1.0 / 60);
}

void scatter_by_size(benchmark::State& state, double min_size) {
  const World world = World::open("earthlike");
  const Coordinates where = world.ground().locate(world.viewpoint("valley").position).where;
  while (state.KeepRunning())
    state.counters["instances"] = static_cast<double>(world.ground().scatter(where, 2000, min_size).size());
}

/// Pages colliders around a point that drives at 30 m/s, at 60 updates a second.
void colliders_driving(benchmark::State& state) {
  const World world = World::open("terra");
  const Motion start = world.viewpoint("landing");
  ColliderPager pager(world);
  ColliderRange range{start.position, 10.0};
  while (state.KeepRunning()) {
    range.position = range.position + start.rotation * Vec3{0.5, 0.0, 0.0};
    pager.update({&range, 1});
  }
}

[[maybe_unused]] const bool hosts_registered = [] {
  for (const std::string preset : {"earthlike", "moon", "terra"}) {
    benchmark::RegisterBenchmark(("hosts/sse4/" + preset + "/scattered").c_str(), sse4_heights, preset, true);
    benchmark::RegisterBenchmark(("hosts/sse4/" + preset + "/grid").c_str(), sse4_heights, preset, false);
  }
  for (const std::string preset : {"earthlike", "terra"})
    benchmark::RegisterBenchmark(("hosts/view_1080p/" + preset).c_str(), view_cost, preset)
        ->Iterations(100)
        ->Unit(benchmark::kMillisecond);
  benchmark::RegisterBenchmark("hosts/scatter_2km/all", scatter_by_size, 0.0)->Unit(benchmark::kMillisecond);
  benchmark::RegisterBenchmark("hosts/scatter_2km/over_20m", scatter_by_size, 20.0)->Unit(benchmark::kMillisecond);
  benchmark::RegisterBenchmark("hosts/colliders_driving", colliders_driving)
      ->Iterations(4000)
      ->Unit(benchmark::kMillisecond);
  return true;
}();

}  // namespace
}  // namespace stillpoint
