// The C API's edits.

#include "api/c/boundary.h"

using namespace stillpoint;
using namespace stillpoint::c;

namespace {

/// The result's arrays last until this thread's next call.
stillpoint_stroke kept_stroke(Stroke stroke) {
  thread_local Stroke last;
  last = std::move(stroke);
  return {0, last.edit, last.removed.data(), last.added.data(), last.removed.size()};
}

}  // namespace

Flatten stillpoint::c::flatten_of(const stillpoint_flatten* flatten) {
  const stillpoint_flatten given = Sized(flatten, "flatten").get();
  Flatten edit{.radius = given.radius, .falloff = given.falloff, .color = color_of(given.color), .body = given.body};
  for (const stillpoint_coordinates& where : span_of(given.path, given.count, "path")) {
    Flatten::Point& point = edit.path.emplace_back(Flatten::Point{from_c(where)});
    if (given.heights != nullptr) point.height = given.heights[edit.path.size() - 1];
  }
  if (given.surface != nullptr) edit.surface = surface_of(*given.surface);
  return edit;
}

stillpoint_status stillpoint_add_edit(stillpoint_world* world, const stillpoint_flatten* flatten, uint64_t* edit) {
  return guarded(edit, [&] { return world_of(world).flatten(flatten_of(flatten)); });
}

stillpoint_status stillpoint_undo_edit(stillpoint_world* world, uint64_t edit) {
  return guarded([&] { world_of(world).undo(edit); });
}

Brush stillpoint::c::brush_of(const stillpoint_brush* brush) {
  const stillpoint_brush given = Sized(brush, "brush").get();
  return {from_c(given.where),
          given.radius != 0.0 ? given.radius : Brush().radius,
          given.amount,
          given.smooth,
          given.surface != nullptr ? std::optional(surface_of(*given.surface)) : std::nullopt,
          color_of(given.color),
          given.body};
}

stillpoint_status stillpoint_add_stroke(stillpoint_world* world, const stillpoint_brush* brush,
                                        stillpoint_stroke* stroke) {
  return guarded(stroke, [&] { return kept_stroke(world_of(world).brush(brush_of(brush))); });
}

stillpoint_status stillpoint_measure_stroke(const stillpoint_world* world, const stillpoint_brush* brush,
                                            stillpoint_stroke* stroke) {
  return guarded(stroke, [&] {
    const Brush given = brush_of(brush);
    return kept_stroke(world_of(world).ground(given.body).measure(given));
  });
}

Clearing stillpoint::c::clearing_of(const stillpoint_clearing* clearing) {
  const stillpoint_clearing given = Sized(clearing, "clearing").get();
  return {from_c(given.where), given.radius, given.instance, given.body};
}

stillpoint_status stillpoint_add_clearing(stillpoint_world* world, const stillpoint_clearing* clearing,
                                          uint64_t* edit) {
  return guarded(edit, [&] { return world_of(world).clear(clearing_of(clearing)); });
}

stillpoint_status stillpoint_edits(const stillpoint_world* world, int32_t body,
                                   void (*on_edit)(void* user, const stillpoint_edit* edit), void* user) {
  return guarded([&] {
    non_null(on_edit, "on_edit");
    const Ground ground = world_of(world).ground(body);
    for (const EditId id : ground.edits()) {
      const EditInfo info = ground.edit(id);
      std::vector<stillpoint_location> path(info.path.size());
      copy_to_c(info.path, std::span(path));
      const auto surface = static_cast<std::int32_t>(info.surface.value_or(SurfaceType::rock));
      const stillpoint_edit edit{sizeof edit,
                                 id,
                                 static_cast<int>(info.kind),
                                 path.data(),
                                 path.size(),
                                 info.radius,
                                 info.falloff,
                                 info.amount,
                                 info.smooth,
                                 info.surface ? &surface : nullptr,
                                 info.color ? info.color->data() : nullptr};
      on_edit(user, &edit);
    }
  });
}
