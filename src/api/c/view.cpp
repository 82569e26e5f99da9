// The C API's views.

#include "stillpoint/view.h"

#include "api/c/boundary.h"
#include "base/errors.h"
#include "ground/definition.h"

using namespace stillpoint;
using namespace stillpoint::c;

// NOLINTBEGIN(readability-identifier-naming)
struct stillpoint_view {
  View view;
  const ViewFrame* frame = nullptr;  ///< The most recent frame, which `view` owns.
  MeshData mesh;                     ///< The most recently fetched mesh, which the caller's pointers refer to.
  TileData tile;                     ///< The most recently fetched tile, likewise.
  std::vector<const std::uint8_t*> materials;
  std::vector<ModelPart> parts;  ///< The most recently fetched model, likewise.
};
// NOLINTEND(readability-identifier-naming)

namespace {

ViewOptions options_of(const stillpoint_view_options* pointer) {
  const stillpoint_view_options given = read_options(pointer);
  const HostAxes axes = axes_of(given.layout, given.units_per_meter);
  ViewOptions options{given.body,          axes,         given.clockwise,
                      given.pixel_error,   given.cull,   given.morph_seconds,
                      given.memory_budget, given.threads};
  options.post_task = poster_of(given.post_task, given.user);
  options.scatter_range = given.scatter_range;
  return options;
}

/// Converts a frame, and remembers it in the handle for `stillpoint_view_draw`.
stillpoint_view_frame publish_frame(stillpoint_view& view, const ViewFrame& frame) {
  view.frame = &frame;
  stillpoint_view_frame result{.added_meshes = ids_of(frame.added_meshes),
                               .added_tiles = ids_of(frame.added_tiles),
                               .dropped_meshes = ids_of(frame.dropped_meshes),
                               .dropped_tiles = ids_of(frame.dropped_tiles),
                               .draw_count = frame.draws.size(),
                               .settled = frame.settled,
                               .camera_rotation = to_c(frame.camera_rotation),
                               .coarseness = frame.coarseness,
                               .allowed_error = frame.allowed_error,
                               .scatter_count = frame.scatter.size()};
  std::ranges::copy(frame.eye_high, result.eye_high);
  std::ranges::copy(frame.eye_low, result.eye_low);
  std::ranges::copy(frame.rotation, result.rotation);
  return result;
}

}  // namespace

template <>
stillpoint_view_options stillpoint::c::defaults() {
  const ViewOptions standard;
  return {.units_per_meter = standard.axes.units_per_meter,
          .cull = standard.cull,
          .pixel_error = standard.pixel_error,
          .morph_seconds = standard.morph_seconds,
          .memory_budget = standard.memory_budget};
}

stillpoint_status stillpoint_view_options_init(stillpoint_view_options* options, size_t size) {
  return initialize(options, size);
}

template <>
stillpoint_camera stillpoint::c::defaults() {
  const Camera standard;
  return {0, {}, to_c(standard.rotation), standard.fov, standard.width, standard.height, to_c(standard.scene)};
}

stillpoint_status stillpoint_camera_init(stillpoint_camera* camera, size_t size) { return initialize(camera, size); }

stillpoint_status stillpoint_view_create(const stillpoint_world* world, const stillpoint_view_options* options,
                                         stillpoint_view** view) {
  return guarded(view, [&] { return new stillpoint_view{View(world_of(world), options_of(options))}; });
}

void stillpoint_view_destroy(stillpoint_view* view) { delete view; }

stillpoint_status stillpoint_view_update(stillpoint_view* view, const stillpoint_camera* camera, double seconds,
                                         stillpoint_view_frame* frame) {
  return guarded(frame, [&] {
    stillpoint_view& handle = *non_null(view, "view");
    return publish_frame(handle, handle.view.update(camera_of(camera), seconds));
  });
}

stillpoint_status stillpoint_view_settle(stillpoint_view* view, const stillpoint_camera* camera,
                                         stillpoint_view_frame* frame) {
  return guarded(frame, [&] {
    stillpoint_view& handle = *non_null(view, "view");
    return publish_frame(handle, handle.view.settle(camera_of(camera)));
  });
}

stillpoint_status stillpoint_view_draw(const stillpoint_view* view, size_t index, stillpoint_patch_draw* draw) {
  return guarded(draw, [&] {
    const ViewFrame* const frame = non_null(view, "view")->frame;
    if (frame == nullptr || index >= frame->draws.size())
      engine::throw_error("the last frame has no draw {}: keep below its draw_count", index);
    const PatchDraw& patch = frame->draws[index];
    const auto window = [](const TileWindow& value) { return std::bit_cast<stillpoint_tile_window>(value); };
    stillpoint_patch_draw result{.stitch = patch.stitch,
                                 .tile_morph = patch.tile_morph,
                                 .tile = window(patch.tile),
                                 .coarser_tile = window(patch.coarser_tile),
                                 .mesh = patch.mesh};
    std::ranges::copy(patch.transform, result.transform);
    std::ranges::copy(patch.morph, result.morph);
    return result;
  });
}

stillpoint_status stillpoint_view_mesh(stillpoint_view* view, uint64_t id, stillpoint_mesh_data* mesh) {
  return guarded(mesh, [&] {
    MeshData& data = non_null(view, "view")->mesh;
    data = view->view.mesh(id);
    return stillpoint_mesh_data{0,
                                data.positions[0].data(),
                                data.morph_offsets[0].data(),
                                data.morph_slots.data(),
                                data.high[0].data(),
                                data.low[0].data()};
  });
}

stillpoint_status stillpoint_view_tile(stillpoint_view* view, uint64_t id, stillpoint_tile_data* tile) {
  return guarded(tile, [&] {
    TileData& data = non_null(view, "view")->tile;
    data = view->view.tile(id);
    view->materials.clear();
    for (const auto& share : data.materials) view->materials.push_back(share.empty() ? nullptr : share.data());
    return stillpoint_tile_data{0,
                                data.color.data(),
                                data.normals.data(),
                                {data.weights[0].data(), data.weights[1].data()},
                                data.water_depths.empty() ? nullptr : data.water_depths.data(),
                                data.water_flows.empty() ? nullptr : data.water_flows.data(),
                                view->materials.data(),
                                view->materials.size()};
  });
}

stillpoint_status stillpoint_view_indices(const stillpoint_view* view, int32_t stitch, const uint16_t** indices,
                                          size_t* count) {
  return guarded(count, [&] {
    const std::span<const std::uint16_t> list = non_null(view, "view")->view.indices(stitch);
    *non_null(indices, "indices") = list.data();
    return list.size();
  });
}

stillpoint_status stillpoint_view_scatter(const stillpoint_view* view, size_t index, stillpoint_scatter_draw* draw) {
  static_assert(sizeof(stillpoint_scatter_placement) == sizeof(ScatterPlacement));
  return guarded(draw, [&] {
    const ViewFrame* const frame = non_null(view, "view")->frame;
    if (frame == nullptr || index >= frame->scatter.size())
      engine::throw_error("the last frame has no scatter draw {}: keep below its scatter_count", index);
    const ScatterDraw& found = frame->scatter[index];
    return stillpoint_scatter_draw{0,
                                   static_cast<int>(found.kind),
                                   found.variant,
                                   found.level,
                                   reinterpret_cast<const stillpoint_scatter_placement*>(found.instances.data()),
                                   found.instances.size(),
                                   found.rule};
  });
}

stillpoint_status stillpoint_view_scatter_mesh(stillpoint_view* view, int32_t kind, int32_t variant, int32_t level,
                                               stillpoint_model_part* parts, size_t capacity, size_t* count) {
  return guarded(count, [&] {
    stillpoint_view& handle = *non_null(view, "view");
    return keep_parts(
        handle.view.scatter_mesh(checked_enum("the kind", kind, engine::last_built_in_kind), variant, level),
        handle.parts, parts, capacity);
  });
}

stillpoint_status stillpoint_view_rule_mesh(stillpoint_view* view, int32_t rule, int32_t variant, int32_t level,
                                            stillpoint_model_part* parts, size_t capacity, size_t* count) {
  return guarded(count, [&] {
    stillpoint_view& handle = *non_null(view, "view");
    return keep_parts(handle.view.scatter_mesh(rule, variant, level), handle.parts, parts, capacity);
  });
}
