// The queries and the edits of a ground.

#include "terrain.h"
#include "values.h"

namespace stillpoint::js {
namespace {

std::vector<Coordinates> places_of(const val& array) { return elements_of<Coordinates, double>(array); }

/// Runs a batch query, and returns its results.
template <class Result, class Query>
std::vector<Result> batch(const val& array, const Query& query) {
  const std::vector<Coordinates> places = places_of(array);
  std::vector<Result> results(places.size());
  query(places, results);
  return results;
}

Region region_of(const val& region) {
  if (region.hasOwnProperty("extent"))
    return Square{{number(region, "lat"), number(region, "lon")}, number(region, "extent")};
  return Bounds{number(region, "west"), number(region, "south"), number(region, "east"), number(region, "north")};
}

val height(Terrain& terrain, double lat, double lon) { return val(terrain.ground.height({lat, lon})); }

val heights(Terrain& terrain, const val& array) {
  return typed_array<double>(
      batch<double>(array, [&](const auto& places, auto& found) { terrain.ground.heights(places, found); }));
}

val normals(Terrain& terrain, const val& array, double scale) {
  return typed_array<double>(
      batch<Vec3>(array, [&](const auto& places, auto& found) { terrain.ground.normals(places, scale, found); }));
}

val surfaces(Terrain& terrain, const val& array) {
  const auto all =
      batch<Surface>(array, [&](const auto& places, auto& found) { terrain.ground.surfaces(places, found); });
  return object({{"type", column<std::uint8_t>(all, &Surface::type)}, {"color", column<float>(all, &Surface::color)}});
}

val waters(Terrain& terrain, const val& array) {
  const auto all = batch<Water>(array, [&](const auto& places, auto& found) { terrain.ground.waters(places, found); });
  return object({{"kind", column<std::uint8_t>(all, &Water::kind)},
                 {"level", column<double>(all, &Water::level)},
                 {"depth", column<double>(all, &Water::depth)},
                 {"flowEast", column<double>(all, &Water::flow_east)},
                 {"flowNorth", column<double>(all, &Water::flow_north)}});
}

val signals(Terrain& terrain, const std::string& name, const val& array) {
  return typed_array<double>(
      batch<double>(array, [&](const auto& places, auto& found) { terrain.ground.signals(name, places, found); }));
}

val signal_names(Terrain& terrain) { return list(terrain.ground.signal_names(), std::identity()); }

val materials(Terrain& terrain) {
  const std::vector<MaterialInfo> all = terrain.ground.materials();
  return list(all, [&](const MaterialInfo& material) {
    return object({{"name", material.name},
                   {"pattern", all[static_cast<std::size_t>(material.pattern)].name},
                   {"friction", material.friction},
                   {"texture", material.texture},
                   {"normalMap", material.normal_map},
                   {"textureSize", material.texture_size},
                   {"data", material.data}});
  });
}

val scatter_rules(Terrain& terrain) {
  return list(terrain.ground.scatter_rules(), [](const ScatterRuleInfo& rule) {
    return object({{"name", rule.name},
                   {"kind", static_cast<int>(rule.kind)},
                   {"models", list(rule.models, std::identity())},
                   {"unitHeight", rule.unit_height}});
  });
}

val rivers(Terrain& terrain, const val& region, double min_catchment) {
  return list(terrain.ground.rivers(region_of(region), min_catchment), [](const Reach& reach) {
    return object({{"points", typed_array<double>(reach.points)},
                   {"width", reach.width},
                   {"catchment", reach.catchment},
                   {"discharge", reach.discharge}});
  });
}

val scatter(Terrain& terrain, double lat, double lon, double radius, double min_size) {
  using One = ScatterInstance;
  const std::vector<One> all = terrain.ground.scatter({lat, lon}, radius, min_size);
  return object(
      {{"count", all.size()},
       {"id", column<std::uint64_t>(all, &One::id)},
       {"rule", column<std::int32_t>(all, &One::rule)},
       {"kind", column<std::uint8_t>(all, &One::kind)},
       {"variant", column<std::uint8_t>(all, [](const One& one) { return static_cast<std::uint8_t>(one.variant); })},
       {"position", column<double>(all, [](const One& one) { return meters(one.position); })},
       {"rotation", column<double>(all, &One::rotation)},
       {"scale", column<double>(all, &One::scale)},
       {"color", column<float>(all, &One::color)}});
}

val cast(Terrain& terrain, const val& origin_array, const val& direction_array, const val& options) {
  const std::vector<Vec3> origins = elements_of<Vec3, double>(origin_array);
  const std::vector<Vec3> directions = elements_of<Vec3, double>(direction_array);
  std::vector<GroundRay> rays(directions.size(), {{},
                                                  {},
                                                  number(options, "range"),
                                                  options["water"].as<bool>(),
                                                  number(options, "tolerance"),
                                                  number(options, "spread")});
  for (std::size_t k = 0; k < rays.size(); ++k) {
    rays[k].origin = Position{} + origins[origins.size() == 1 ? 0 : k];
    rays[k].direction = directions[k];
  }
  std::vector<GroundHit> hits(rays.size());
  terrain.ground.cast(rays, hits);
  return object(
      {{"distance", column<double>(hits, &GroundHit::distance)},
       {"water", column<std::uint8_t>(hits, [](const GroundHit& hit) { return static_cast<std::uint8_t>(hit.sea); })},
       {"position", column<double>(hits, [](const GroundHit& hit) { return meters(hit.position); })},
       {"normal", column<double>(hits, &GroundHit::normal)},
       {"location", column<double>(hits, &GroundHit::location)}});
}

val collision_mesh(Terrain& terrain, const val& region, double spacing) {
  return to_js(terrain.ground.collision_mesh(region_of(region), spacing));
}

val position(Terrain& terrain, double lat, double lon, double altitude, int above) {
  return to_js(terrain.ground.position({lat, lon}, altitude, static_cast<Above>(above)));
}

val locate(Terrain& terrain, const val& point) {
  const Location location = terrain.ground.locate(position_of(point));
  return object({{"lat", location.where.lat}, {"lon", location.where.lon}, {"height", location.height}});
}

val rotation(Terrain& terrain, double lat, double lon, double heading, double pitch, double roll) {
  return to_js(terrain.ground.rotation({lat, lon}, {heading, pitch, roll}));
}

val attitude(Terrain& terrain, double lat, double lon, const val& turn) {
  const Attitude found = terrain.ground.attitude({lat, lon}, quat_of(turn));
  return object({{"heading", found.heading}, {"pitch", found.pitch}, {"roll", found.roll}});
}

val hash(Terrain& terrain) { return val(terrain.ground.hash()); }

/// Gives a pad, a road or a brush its material and its color, if it has them.
void paint(auto& edit, int surface, const val& color) {
  if (surface >= 0) edit.surface = static_cast<SurfaceType>(surface);
  if (!color.isNull()) edit.color = {color[0].as<float>(), color[1].as<float>(), color[2].as<float>()};
}

/// Returns the edit's id.
val apply(Terrain& terrain, const auto& edit) {
  terrain.ground = terrain.ground.with(edit);
  return val(static_cast<double>(GroundState::of(terrain.ground)->last_edit));
}

val flatten(Terrain& terrain, const val& path, double radius, double falloff, int surface, const val& color) {
  Flatten edit{.radius = radius, .falloff = falloff};
  for (const val& point : emscripten::vecFromJSArray<val>(path)) {
    edit.path.push_back({{point[0].as<double>(), point[1].as<double>()}});
    if (!point[2].isUndefined()) edit.path.back().height = point[2].as<double>();
  }
  paint(edit, surface, color);
  return apply(terrain, edit);
}

val brush(Terrain& terrain, double lat, double lon, double radius, double amount, double smooth, int surface,
          const val& color) {
  Brush edit{{lat, lon}, radius, amount, smooth};
  paint(edit, surface, color);
  const Stroke stroke = terrain.ground.measure(edit);
  return object(
      {{"edit", apply(terrain, edit)}, {"removed", numbers(stroke.removed)}, {"added", numbers(stroke.added)}});
}

val clear(Terrain& terrain, double lat, double lon, double radius, std::uint64_t instance) {
  return apply(terrain, Clearing{{lat, lon}, radius, instance});
}

val undo(Terrain& terrain, double edit) {
  terrain.ground = terrain.ground.without(static_cast<EditId>(edit));
  return val::undefined();
}

val edits(Terrain& terrain) { return numbers(terrain.ground.edits()); }

}  // namespace

EMSCRIPTEN_BINDINGS(queries) {
  using emscripten::function;
  function("height", guarded<height>);
  function("heights", guarded<heights>);
  function("normals", guarded<normals>);
  function("surfaces", guarded<surfaces>);
  function("waters", guarded<waters>);
  function("rivers", guarded<rivers>);
  function("scatter", guarded<scatter>);
  function("cast", guarded<cast>);
  function("collisionMesh", guarded<collision_mesh>);
  function("position", guarded<position>);
  function("locate", guarded<locate>);
  function("rotation", guarded<rotation>);
  function("attitude", guarded<attitude>);
  function("hash", guarded<hash>);
  function("flatten", guarded<flatten>);
  function("brush", guarded<brush>);
  function("clear", guarded<clear>);
  function("signals", guarded<signals>);
  function("signalNames", guarded<signal_names>);
  function("materials", guarded<materials>);
  function("scatterRules", guarded<scatter_rules>);
  function("undo", guarded<undo>);
  function("edits", guarded<edits>);
}

}  // namespace stillpoint::js
