// Compares the bintree's error with the quadtree's on `earthlike`, and times the bintree's updates.

#include <algorithm>
#include <chrono>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "formats/models/model_bvh.h"
#include "graphics/scene/world_transform.h"
#include "ground/lod/roam.h"
#include "ground/lod/terrain_lod.h"
#include "ground/lod/weld.h"
#include "ground/query/ray_cast.h"
#include "world/file/world_file.h"

namespace stillpoint::engine {
namespace {

Eye eye_of(const World& world, std::string_view viewpoint) {
  WorldTransform transform;
  transform.center_on(world.bodies.front().ground.shape(),
                      *std::ranges::find(world.viewpoints, viewpoint, &Viewpoint::name));
  return transform.eye();
}

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values.at(static_cast<std::size_t>(share * static_cast<double>(values.size() - 1)));
}

/// Returns the points where exact rays through every eighth pixel hit the ground.
std::vector<Location> seen_ground(const Ground& ground, const Eye& eye) {
  std::vector<Ray> rays;
  for (int y = 4; y < eye.lens.height; y += 8) {
    for (int x = 4; x < eye.lens.width; x += 8) {
      const glm::dvec3 aim(x - eye.lens.width / 2.0, y - eye.lens.height / 2.0, -eye.lens.focal_length());
      rays.push_back({eye.position - Position{}, eye.body_from_eye * glm::normalize(aim)});
    }
  }
  std::vector<std::optional<GroundHit>> hits(rays.size());
  cast_rays(ground, rays, hits);
  std::vector<Location> seen;
  for (const std::optional<GroundHit>& hit : hits) {
    if (hit) seen.push_back(hit->location);
  }
  return seen;
}

/// Returns, for each point, the distance in pixels between the true ground and the mesh directly above or below it.
std::vector<double> pixel_errors(const Shape& shape, const Eye& eye, const WeldedMesh& mesh,
                                 std::span<const Location> seen) {
  Model model;
  ModelPart& part = model.parts.emplace_back();
  for (const Position& position : mesh.positions) part.vertices.push_back({.position = position - eye.position});
  part.levels = {mesh.indices};
  const ModelBvh surface(model);
  const auto pixel = [&](const glm::dvec3& offset) {
    const glm::dvec3 own = offset * eye.body_from_eye;
    return glm::dvec2(own) * eye.lens.focal_length() / own.z;
  };
  std::vector<double> errors;
  for (const Location& place : seen) {
    const glm::dvec3 offset = shape.position(place) - eye.position;
    const glm::dvec3 up = shape.up(place.site);
    const glm::dvec3 above = offset + up * glm::length(offset);
    ModelBvh::Query probe{above, -up, HUGE_VALF};
    errors.push_back(surface.cast(probe) ? glm::distance(pixel(above - up * double{probe.range}), pixel(offset))
                                         : HUGE_VAL);
  }
  return errors;
}

/// Both meshes are built as the `mesh` command exports them. The bintree gets as many triangles for the whole closed
/// body as the quadtree has in view.
void error(benchmark::State& state, const char* viewpoint, double pixel_error) {
  const World world = open_world("earthlike");
  const Ground& ground = world.bodies.front().ground;
  const Eye eye = eye_of(world, viewpoint);
  const std::vector<Location> seen = seen_ground(ground, eye);
  const auto report = [&](const std::string& name, const Selection& selection) {
    const std::vector<double> errors = pixel_errors(ground.shape(), eye, weld(ground.shape(), selection), seen);
    state.counters[name + "_median_px"] = quantile(errors, 0.5);
    state.counters[name + "_p99_px"] = quantile(errors, 0.99);
  };
  ThreadPool pool;
  const Selection patches = TerrainLod(ground, pool, {.pixel_error = pixel_error, .for_picture = false}).settle(eye);
  state.counters["triangles"] = static_cast<double>(patches.triangles);
  report("quadtree", patches);
  for (const bool by_distance : {true, false}) {
    Roam roam(ground,
              {.for_picture = false, .triangles = static_cast<int>(patches.triangles), .by_distance = by_distance});
    if (by_distance) roam.update(eye);
    while (!by_distance && state.KeepRunning()) roam.update(eye);
    report(by_distance ? "by_distance" : "wedgie", roam.selection());
  }
}

/// The camera walks at 1.5 m/s and 60 frames per second. Optionally, it turns from side to side at up to 20 degrees per
/// second.
void walk(benchmark::State& state, const char* viewpoint, bool turning) {
  using Clock = std::chrono::steady_clock;
  const World world = open_world("earthlike");
  const Ground& ground = world.bodies.front().ground;
  Eye eye = eye_of(world, viewpoint);
  const glm::dmat3 ahead = eye.body_from_eye;
  Roam roam(ground, {.triangles = 100000});
  roam.update(eye);
  std::vector<double> updates;
  std::vector<double> copies;
  double splits = 0.0;
  for (double seconds = 0.0; state.KeepRunning(); seconds += 1.0 / 60) {
    const Site site = ground.shape().locate(eye.position + ahead[2] * (-1.5 / 60)).site;
    eye.position = ground.shape().position({site, ground.height(site) + 2.0});
    eye.body_from_eye =
        glm::mat3_cast(rotation_by(ground.shape().up(site) * (turning ? 0.35 * std::sin(seconds) : 0.0))) * ahead;
    const Clock::time_point start = Clock::now();
    splits += roam.update(eye).splits;
    const Clock::time_point updated = Clock::now();
    benchmark::DoNotOptimize(roam.selection());
    updates.push_back(std::chrono::duration<double, std::milli>(updated - start).count());
    copies.push_back(std::chrono::duration<double, std::milli>(Clock::now() - updated).count());
  }
  state.counters["splits"] = splits / static_cast<double>(updates.size());
  state.counters["update_median_ms"] = quantile(updates, 0.5);
  state.counters["update_p99_ms"] = quantile(updates, 0.99);
  state.counters["copy_median_ms"] = quantile(copies, 0.5);
}

[[maybe_unused]] const bool bintree_registered = [] {
  for (const char* viewpoint : {"valley", "summit"}) {
    for (const int pixels : {8, 2}) {
      benchmark::RegisterBenchmark(fmt::format("bintree/error/{}/{}", viewpoint, pixels).c_str(), error, viewpoint,
                                   pixels)
          ->Iterations(1)
          ->Unit(benchmark::kMillisecond);
    }
    for (const bool turning : {false, true}) {
      benchmark::RegisterBenchmark(fmt::format("bintree/{}/{}", turning ? "walk_and_look" : "walk", viewpoint).c_str(),
                                   walk, viewpoint, turning)
          ->Iterations(1200)
          ->Unit(benchmark::kMillisecond);
    }
  }
  return true;
}();

}  // namespace
}  // namespace stillpoint::engine
