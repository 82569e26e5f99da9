// Views, sceneries and collider pagers.

#include "stillpoint/colliders.h"
#include "stillpoint/scenery.h"
#include "terrain.h"
#include "values.h"

namespace stillpoint::js {
namespace {

/// Makes a `View` or a `Scenery` whose jobs go to the ground's queue.
template <class Streamer, class Options>
val make_streamer(Terrain& terrain, const val& given, Options options) {
  options.pixel_error = number(given, "pixelError");
  options.morph_seconds = number(given, "morphSeconds");
  options.scatter_range = number(given, "scatterRange");
  options.memory_budget = static_cast<std::size_t>(std::clamp(number(given, "memoryBudget"), 0.0, 0x1p31));
  options.post_task = [&terrain](std::function<void()> task) { terrain.jobs.post(std::move(task)); };
  return val(std::shared_ptr(terrain.jobs.runners().make<Streamer>(options, [&terrain] { return terrain.ground; })));
}

val make_view(Terrain& terrain, const val& given) {
  const HostAxes axes{static_cast<HostAxes::Layout>(whole(given, "layout")), number(given, "unitsPerMeter")};
  return make_streamer<View>(
      terrain, given,
      ViewOptions{.axes = axes, .clockwise = given["clockwise"].as<bool>(), .cull = given["cull"].as<bool>()});
}

val window(const TileWindow& tile) {
  return object({{"tile", static_cast<double>(tile.tile)}, {"u", tile.u}, {"v", tile.v}, {"scale", tile.scale}});
}

val patch_draw(const PatchDraw& draw) {
  return object({{"mesh", static_cast<double>(draw.mesh)},
                 {"stitch", draw.stitch},
                 {"transform", typed_array<float>(draw.transform)},
                 {"morph", typed_array<float>(draw.morph)},
                 {"tile", window(draw.tile)},
                 {"coarserTile", window(draw.coarser_tile)},
                 {"tileMorph", draw.tile_morph}});
}

val scatter_draw(const ScatterDraw& draw) {
  return object({{"kind", static_cast<int>(draw.kind)},
                 {"rule", draw.rule},
                 {"variant", draw.variant},
                 {"level", draw.level},
                 {"instances", typed_array<float>(draw.instances)}});
}

val update_view(View& view, const val& camera, double seconds) {
  const ViewFrame& frame = view.update(camera_of(camera), seconds);
  return object({{"addedMeshes", numbers(frame.added_meshes)},
                 {"addedTiles", numbers(frame.added_tiles)},
                 {"droppedMeshes", numbers(frame.dropped_meshes)},
                 {"droppedTiles", numbers(frame.dropped_tiles)},
                 {"draws", list(frame.draws, patch_draw)},
                 {"scatter", list(frame.scatter, scatter_draw)},
                 {"cameraRotation", to_js(frame.camera_rotation)},
                 {"eyeHigh", typed_array<float>(frame.eye_high)},
                 {"eyeLow", typed_array<float>(frame.eye_low)},
                 {"rotation", typed_array<float>(frame.rotation)},
                 {"settled", frame.settled},
                 {"coarseness", frame.coarseness},
                 {"allowedError", frame.allowed_error}});
}

val view_mesh(View& view, double id) {
  const MeshData mesh = view.mesh(static_cast<PatchId>(id));
  return object({{"positions", typed_array<float>(mesh.positions)},
                 {"morphOffsets", typed_array<float>(mesh.morph_offsets)},
                 {"morphSlots", typed_array<std::uint8_t>(mesh.morph_slots)},
                 {"high", typed_array<float>(mesh.high)},
                 {"low", typed_array<float>(mesh.low)}});
}

val view_tile(View& view, double id) {
  const TileData tile = view.tile(static_cast<PatchId>(id));
  const auto unless_empty = [](const std::vector<float>& floats) {
    return floats.empty() ? val::null() : typed_array<float>(floats);
  };
  return object({{"color", typed_array<std::uint8_t>(tile.color)},
                 {"normals", typed_array<std::int16_t>(tile.normals)},
                 {"weights", list(tile.weights, [](const auto& bytes) { return typed_array<std::uint8_t>(bytes); })},
                 {"waterDepths", unless_empty(tile.water_depths)},
                 {"waterFlows", unless_empty(tile.water_flows)}});
}

val view_indices(View& view, int stitch) { return typed_array<std::uint16_t>(view.indices(stitch)); }

val scatter_mesh(View& view, int kind, int variant, int level) {
  return list(view.scatter_mesh(static_cast<ScatterKind>(kind), variant, level), [](const ModelPart& part) {
    return object({{"positions", typed_array<float>(part.positions)},
                   {"normals", typed_array<float>(part.normals)},
                   {"uvs", typed_array<float>(part.uvs)},
                   {"colors", typed_array<float>(part.colors)},
                   {"indices", typed_array<std::uint32_t>(part.indices)},
                   {"textureSide", part.texture_side},
                   {"texture", typed_array<std::uint8_t>(part.texture)},
                   {"cutoff", part.cutoff},
                   {"doubleSided", part.double_sided},
                   {"tinted", part.tinted}});
  });
}

val make_scenery(Terrain& terrain, const val& given) {
  return make_streamer<Scenery>(terrain, given, SceneryOptions());
}

val texture_info(const TextureInfo& texture) {
  constexpr std::array shapes{"plane", "array", "volume", "cube"};
  constexpr std::array formats{"r8", "rgba8", "srgba8", "r16f", "rgba16f", "rgba32ui"};
  return object({{"name", texture.name},
                 {"shape", shapes.at(static_cast<int>(texture.shape))},
                 {"format", formats.at(static_cast<int>(texture.format))},
                 {"width", texture.width},
                 {"height", texture.height},
                 {"depth", texture.depth},
                 {"repeats", texture.repeats},
                 {"mipmaps", texture.mipmaps}});
}

val texture_upload(const TextureUpload& upload) {
  return object({{"name", upload.name},
                 {"x", upload.x},
                 {"y", upload.y},
                 {"z", upload.z},
                 {"width", upload.width},
                 {"height", upload.height},
                 {"depth", upload.depth},
                 {"texels", typed_array<std::uint8_t>(upload.texels)}});
}

val uniform_value(const Uniform& uniform) {
  return object(
      {{"name", uniform.name}, {"components", uniform.components}, {"values", typed_array<float>(uniform.values)}});
}

val scenery_draw(const SceneryDraw& draw) {
  constexpr std::array programs{"terrain", "scatter", "sky"};
  return object({{"program", programs.at(static_cast<int>(draw.program))},
                 {"mesh", draw.mesh},
                 {"attributes", draw.attributes},
                 {"instances", typed_array<float>(draw.instances)},
                 {"nearest", draw.nearest}});
}

val update_scenery(Scenery& scenery, const val& camera, const val& sun, double time, double seconds) {
  const SceneryFrame& frame = scenery.update(camera_of(camera), {vec3_of(sun), time}, seconds);
  return object({{"textures", list(frame.textures, texture_info)},
                 {"uploads", list(frame.uploads, texture_upload)},
                 {"uniforms", list(frame.uniforms, uniform_value)},
                 {"draws", list(frame.draws, scenery_draw)},
                 {"sunlight", numbers(frame.sunlight)},
                 {"skylight", numbers(frame.skylight)},
                 {"settled", frame.settled},
                 {"coarseness", frame.coarseness},
                 {"allowedError", frame.allowed_error}});
}

val reset_textures(Scenery& scenery) {
  scenery.reset_textures();
  return val::undefined();
}

val mesh_of_scenery(int number) {
  const SceneryMesh mesh = scenery_mesh(number);
  return object({{"attributes", mesh.attributes},
                 {"vertices", typed_array<float>(mesh.vertices)},
                 {"indices", typed_array<std::uint16_t>(mesh.indices)}});
}

val shader(int program, int stage) {
  return val(reference_shader(static_cast<ShaderProgram>(program), static_cast<ShaderStage>(stage)));
}

val detail(int texture) { return typed_array<std::uint8_t>(detail_texture(static_cast<DetailTexture>(texture))); }

val make_pager(Terrain& terrain, double spacing, double min_scatter_size) {
  return val(std::make_shared<ColliderPager>(terrain.ground, ColliderOptions{0, spacing, min_scatter_size}));
}

val update_pager(ColliderPager& pager, Terrain& terrain, const val& given) {
  std::vector<ColliderRange> ranges;
  for (const val& range : emscripten::vecFromJSArray<val>(given))
    ranges.push_back({position_of(range["position"]), number(range, "radius")});
  pager.follow(terrain.ground);
  const ColliderChanges changes = pager.update(ranges);
  return object({{"added", numbers(changes.added)}, {"dropped", numbers(changes.dropped)}});
}

val collider(ColliderPager& pager, double id) {
  const Collider& found = pager.collider(static_cast<ColliderId>(id));
  const auto solid_of = [](const ColliderSolid& solid) {
    return object({{"id", solid.id},
                   {"center", to_js(solid.center)},
                   {"rotation", to_js(solid.rotation)},
                   {"halfSize", to_js(solid.half_size)},
                   {"radius", solid.radius}});
  };
  return object({{"mesh", to_js(found.mesh)}, {"solids", list(found.solids, solid_of)}});
}

}  // namespace

EMSCRIPTEN_BINDINGS(streams) {
  using emscripten::class_, emscripten::function;
  class_<View>("View").smart_ptr<std::shared_ptr<View>>("ViewHandle");
  class_<Scenery>("Scenery").smart_ptr<std::shared_ptr<Scenery>>("SceneryHandle");
  class_<ColliderPager>("ColliderPager").smart_ptr<std::shared_ptr<ColliderPager>>("ColliderPagerHandle");
  function("makeView", guarded<make_view>);
  function("updateView", guarded<update_view>);
  function("viewMesh", guarded<view_mesh>);
  function("viewTile", guarded<view_tile>);
  function("viewIndices", guarded<view_indices>);
  function("scatterMesh", guarded<scatter_mesh>);
  function("makeScenery", guarded<make_scenery>);
  function("updateScenery", guarded<update_scenery>);
  function("resetTextures", guarded<reset_textures>);
  function("meshOfScenery", guarded<mesh_of_scenery>);
  function("shader", guarded<shader>);
  function("detail", guarded<detail>);
  function("makePager", guarded<make_pager>);
  function("updatePager", guarded<update_pager>);
  function("collider", guarded<collider>);
}

}  // namespace stillpoint::js
