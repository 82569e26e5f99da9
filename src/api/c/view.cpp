// The C API's views.

#include "stillpoint/view.h"

#include "api/c/boundary.h"

using namespace stillpoint;
using namespace stillpoint::c;

// NOLINTBEGIN(readability-identifier-naming)
struct stillpoint_view {
  View view;
  const ViewFrame* frame = nullptr;
  MeshData mesh;
  TileData tile;
};
// NOLINTEND(readability-identifier-naming)

namespace {

using Task = std::function<void()>;

ViewOptions options_of(const stillpoint_view_options* given) {
  if (given == nullptr) return {};
  const stillpoint_view_options own = Sized(given, "options").get();
  ViewOptions options{own.body,          axes_of(own.layout, own.units_per_meter),
                      own.clockwise,     own.pixel_error,
                      own.cull,          own.morph_seconds,
                      own.memory_budget, own.threads};
  if (own.post_task == nullptr) return options;
  options.post_task = [own](Task task) {
    own.post_task(
        own.user, [](void* posted) { (*std::unique_ptr<Task>(static_cast<Task*>(posted)))(); },
        new Task(std::move(task)));
  };
  return options;
}

stillpoint_view_frame keep(stillpoint_view& view, const ViewFrame& frame) {
  view.frame = &frame;
  const auto list = [](const std::vector<PatchId>& ids) { return stillpoint_ids{ids.data(), ids.size()}; };
  stillpoint_view_frame seen{0,
                             list(frame.added_meshes),
                             list(frame.added_tiles),
                             list(frame.dropped_meshes),
                             list(frame.dropped_tiles),
                             frame.draws.size(),
                             frame.settled,
                             {},
                             {},
                             {},
                             plain(frame.camera_rotation),
                             frame.coarseness,
                             frame.allowed_error};
  std::ranges::copy(frame.eye_high, seen.eye_high);
  std::ranges::copy(frame.eye_low, seen.eye_low);
  std::ranges::copy(frame.rotation, seen.rotation);
  return seen;
}

}  // namespace

template <>
stillpoint_view_options stillpoint::c::defaults() {
  const ViewOptions own;
  return {.units_per_meter = own.axes.units_per_meter,
          .cull = own.cull,
          .pixel_error = own.pixel_error,
          .morph_seconds = own.morph_seconds,
          .memory_budget = own.memory_budget};
}

stillpoint_status stillpoint_view_options_init(stillpoint_view_options* options, size_t size) {
  return initialize(options, size);
}

template <>
stillpoint_camera stillpoint::c::defaults() {
  const Camera own;
  return {0, {}, plain(own.rotation), own.fov, own.width, own.height, plain(own.scene)};
}

stillpoint_status stillpoint_camera_init(stillpoint_camera* camera, size_t size) { return initialize(camera, size); }

stillpoint_status stillpoint_view_create(const stillpoint_world* world, const stillpoint_view_options* options,
                                         stillpoint_view** view) {
  return giving(view, [&] { return new stillpoint_view{View(world_of(world), options_of(options))}; });
}

void stillpoint_view_destroy(stillpoint_view* view) { delete view; }

stillpoint_status stillpoint_view_update(stillpoint_view* view, const stillpoint_camera* camera, double seconds,
                                         stillpoint_view_frame* frame) {
  return filling(frame, [&] {
    stillpoint_view& own = *needed(view, "view");
    return keep(own, own.view.update(camera_of(camera), seconds));
  });
}

stillpoint_status stillpoint_view_settle(stillpoint_view* view, const stillpoint_camera* camera,
                                         stillpoint_view_frame* frame) {
  return filling(frame, [&] {
    stillpoint_view& own = *needed(view, "view");
    return keep(own, own.view.settle(camera_of(camera)));
  });
}

stillpoint_status stillpoint_view_draw(const stillpoint_view* view, size_t index, stillpoint_patch_draw* draw) {
  return filling(draw, [&] {
    const ViewFrame* const frame = needed(view, "view")->frame;
    if (frame == nullptr || index >= frame->draws.size())
      throw Error(fmt::format("the last frame has no draw {}: keep below its draw_count", index));
    const PatchDraw& own = frame->draws[index];
    const auto window = [](const TileWindow& of) { return stillpoint_tile_window{of.tile, of.u, of.v, of.scale}; };
    stillpoint_patch_draw seen{.stitch = own.stitch,
                               .tile_morph = own.tile_morph,
                               .tile = window(own.tile),
                               .coarser_tile = window(own.coarser_tile),
                               .mesh = own.mesh};
    std::ranges::copy(own.transform, seen.transform);
    std::ranges::copy(own.morph, seen.morph);
    return seen;
  });
}

stillpoint_status stillpoint_view_mesh(stillpoint_view* view, uint64_t id, stillpoint_mesh_data* mesh) {
  return filling(mesh, [&] {
    MeshData& own = needed(view, "view")->mesh;
    own = view->view.mesh(id);
    return stillpoint_mesh_data{0,
                                own.positions[0].data(),
                                own.morph_offsets[0].data(),
                                own.morph_slots.data(),
                                own.high[0].data(),
                                own.low[0].data()};
  });
}

stillpoint_status stillpoint_view_tile(stillpoint_view* view, uint64_t id, stillpoint_tile_data* tile) {
  return filling(tile, [&] {
    TileData& own = needed(view, "view")->tile;
    own = view->view.tile(id);
    return stillpoint_tile_data{
        0, own.color.data(), own.normals.data(), {own.weights[0].data(), own.weights[1].data()}};
  });
}

stillpoint_status stillpoint_view_indices(const stillpoint_view* view, int32_t stitch, const uint16_t** indices,
                                          size_t* count) {
  return giving(count, [&] {
    const std::span<const std::uint16_t> list = needed(view, "view")->view.indices(stitch);
    *needed(indices, "indices") = list.data();
    return list.size();
  });
}
