// Opens worlds, describes them, and passes on their jobs.

#include <sstream>

#include <malloc.h>

#include "base/find_named.h"
#include "ground/file/keys.h"
#include "ground/file/presets.h"
#include "terrain.h"
#include "values.h"

namespace stillpoint {

engine::GroundFiles files_beside(const std::string& /*name*/) {
  return engine::refused_files([](const std::string& path, bool is_picture) {
    return fmt::format("cannot read '{}': the JavaScript package has no {}", path,
                       is_picture ? "stamps or imagery" : "elevation layers");
  });
}

namespace js {
namespace {

val open_terrain(const std::string& text, const std::string& name, const std::string& body, bool with_viewpoints) {
  std::istringstream stream(text);
  engine::world_file::Document document(stream, name);
  const auto file = top_table(document);
  const std::vector<engine::Body> bodies =
      engine::world_file::read_bodies(document, file, engine::available_simd().back(), files_beside(name));
  const std::size_t index = body.empty() ? 0 : engine::find_named(bodies, body, "body");
  std::vector<engine::Viewpoint> viewpoints;
  if (with_viewpoints) viewpoints = engine::world_file::read_viewpoints(file, bodies);
  std::erase_if(viewpoints, [&](const engine::Viewpoint& viewpoint) { return viewpoint.body != index; });
  const engine::Workers workers = apply_options({.threads = 1}, bodies[index].ground);
  const auto terrain =
      std::make_shared<Terrain>(GroundState::handle(bodies[index], index, workers), std::move(viewpoints));
  for (const engine::Body& other : bodies) terrain->body_names.push_back(other.name);
  return val(terrain);
}

val preset(const std::string& name, const val& seed) {
  return val(seed.isUndefined() ? std::string(engine::preset_text(name))
                                : engine::reseeded_preset(name, static_cast<std::int64_t>(seed.as<double>())));
}

val body_info(Terrain& terrain) {
  const BodyInfo body = terrain.ground.body();
  return object({{"name", body.name},
                 {"flat", body.flat},
                 {"radius", body.radius},
                 {"polarRadius", body.polar_radius},
                 {"gravity", body.gravity},
                 {"seaLevel", body.sea_level ? val(*body.sea_level) : val::null()},
                 {"day", body.day},
                 {"seed", static_cast<double>(GroundState::of(terrain.ground)->drawn.definition().seed)}});
}

val body_names(Terrain& terrain) { return list(terrain.body_names, std::identity()); }

val appearance(Terrain& terrain) {
  const auto [air, clouds, sea, fresh_water, regolith, exposure] = terrain.ground.appearance();
  const auto water = [](const WaterOptics& optics) {
    return object({{"color", numbers(optics.color)}, {"extinction", numbers(optics.extinction)}});
  };
  val result = object({{"air", val::null()},
                       {"clouds", val::null()},
                       {"sea", water(sea)},
                       {"freshWater", water(fresh_water)},
                       {"regolith", regolith},
                       {"exposure", exposure}});
  if (air) {
    result.set("air", object({{"rayleigh", to_js(air->rayleigh)},
                              {"scaleHeight", air->scale_height},
                              {"haze", air->haze},
                              {"hazeHeight", air->haze_height},
                              {"hazeColor", numbers(air->haze_color)},
                              {"ozone", air->ozone},
                              {"density", air->density}}));
  }
  if (clouds) {
    result.set("clouds", object({{"cover", clouds->cover},
                                 {"base", clouds->base},
                                 {"depth", clouds->depth},
                                 {"wind", clouds->wind},
                                 {"color", numbers(clouds->color)}}));
  }
  return result;
}

val viewpoints(Terrain& terrain) {
  return list(terrain.viewpoints, [&](const engine::Viewpoint& viewpoint) {
    const auto& sun = viewpoint.sun;
    return object({{"name", viewpoint.name},
                   {"lat", viewpoint.place.where.lat},
                   {"lon", viewpoint.place.where.lon},
                   {"altitude", GroundState::of(terrain.ground)->body.altitude(viewpoint.place.position)},
                   {"heading", viewpoint.attitude.heading},
                   {"pitch", viewpoint.attitude.pitch},
                   {"roll", viewpoint.attitude.roll},
                   {"fov", viewpoint.fov},
                   {"sun", sun ? object({{"azimuth", sun->azimuth}, {"elevation", sun->elevation}}) : val::null()}});
  });
}

val run_task(Terrain& terrain) { return val(terrain.jobs.run_here()); }

val request_for(Terrain& terrain, int worker) {
  const std::optional<JobQueue::Request> request = terrain.jobs.request_for(worker);
  return request ? object({{"id", request->id}, {"bytes", typed_array<std::uint8_t>(request->bytes)}}) : val::null();
}

val finish_request(Terrain& terrain, int id, const val& result, const std::string& failure) {
  terrain.jobs.finish(id, elements_of<std::uint8_t, std::uint8_t>(result), failure);
  return val::undefined();
}

val serve_request(Terrain& terrain, const val& request) {
  return typed_array<std::uint8_t>(
      run_request(terrain.worker_ground, elements_of<std::uint8_t, std::uint8_t>(request)));
}

val memory_in_use() { return val(static_cast<double>(mallinfo().uordblks)); }

}  // namespace

EMSCRIPTEN_BINDINGS(open) {
  using emscripten::function;
  emscripten::class_<Terrain>("Terrain").smart_ptr<std::shared_ptr<Terrain>>("TerrainHandle");
  function("open", guarded<open_terrain>);
  function("preset", guarded<preset>);
  function("body", guarded<body_info>);
  function("bodyNames", guarded<body_names>);
  function("appearance", guarded<appearance>);
  function("viewpoints", guarded<viewpoints>);
  function("runTask", guarded<run_task>);
  function("requestFor", guarded<request_for>);
  function("finishRequest", guarded<finish_request>);
  function("serveRequest", guarded<serve_request>);
  function("memoryInUse", guarded<memory_in_use>);
}

}  // namespace js
}  // namespace stillpoint
