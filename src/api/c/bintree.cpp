// The C API's bintree.

#include "stillpoint/bintree.h"

#include "api/c/boundary.h"

using namespace stillpoint;
using namespace stillpoint::c;

struct stillpoint_bintree {  // NOLINT(readability-identifier-naming)
  Bintree bintree;
};

namespace {

BintreeOptions options_of(const stillpoint_bintree_options* pointer) {
  const stillpoint_bintree_options given = read_options(pointer);
  const HostAxes axes = axes_of(given.layout, given.units_per_meter);
  return {
      given.body,      axes, given.clockwise, given.triangles, given.for_picture, given.by_distance, given.exaggeration,
      given.max_splits};
}

/// The result points into `frame`.
stillpoint_bintree_frame to_c_frame(const BintreeFrame& frame) {
  return {.vertex_count = frame.positions.size(),
          .positions = frame.positions[0].data(),
          .normals = frame.normals[0].data(),
          .colors = frame.colors.data(),
          .triangle_count = frame.indices.size() / 3,
          .triangles_in_view = frame.triangles_in_view,
          .indices = frame.indices.data(),
          .splits = frame.splits,
          .merges = frame.merges,
          .settled = frame.settled,
          .camera_rotation = to_c(frame.camera_rotation)};
}

}  // namespace

template <>
stillpoint_bintree_options stillpoint::c::defaults() {
  const BintreeOptions standard;
  return {.units_per_meter = standard.axes.units_per_meter,
          .for_picture = standard.for_picture,
          .triangles = standard.triangles,
          .max_splits = standard.max_splits,
          .exaggeration = standard.exaggeration};
}

stillpoint_status stillpoint_bintree_options_init(stillpoint_bintree_options* options, size_t size) {
  return initialize(options, size);
}

stillpoint_status stillpoint_bintree_create(const stillpoint_world* world, const stillpoint_bintree_options* options,
                                            stillpoint_bintree** bintree) {
  return guarded(bintree, [&] { return new stillpoint_bintree{Bintree(world_of(world), options_of(options))}; });
}

void stillpoint_bintree_destroy(stillpoint_bintree* bintree) { delete bintree; }

stillpoint_status stillpoint_bintree_update(stillpoint_bintree* bintree, const stillpoint_camera* camera,
                                            stillpoint_bintree_frame* frame) {
  return guarded(frame, [&] { return to_c_frame(non_null(bintree, "bintree")->bintree.update(camera_of(camera))); });
}

stillpoint_status stillpoint_bintree_settle(stillpoint_bintree* bintree, const stillpoint_camera* camera,
                                            stillpoint_bintree_frame* frame) {
  return guarded(frame, [&] { return to_c_frame(non_null(bintree, "bintree")->bintree.settle(camera_of(camera))); });
}
