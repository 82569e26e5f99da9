// The C API's bintree.

#include "stillpoint/bintree.h"

#include "api/c/boundary.h"

using namespace stillpoint;
using namespace stillpoint::c;

struct stillpoint_bintree {  // NOLINT(readability-identifier-naming)
  Bintree bintree;
};

namespace {

BintreeOptions options_of(const stillpoint_bintree_options* given) {
  if (given == nullptr) return {};
  const stillpoint_bintree_options own = Sized(given, "options").get();
  return {own.body,         axes_of(own.layout, own.units_per_meter),
          own.clockwise,    own.triangles,
          own.for_picture,  own.by_distance,
          own.exaggeration, own.max_splits};
}

stillpoint_bintree_frame plain_frame(const BintreeFrame& frame) {
  return {0,
          frame.positions.size(),
          frame.positions[0].data(),
          frame.normals[0].data(),
          frame.colors.data(),
          frame.indices.size() / 3,
          frame.triangles_in_view,
          frame.indices.data(),
          frame.splits,
          frame.merges,
          frame.settled,
          plain(frame.camera_rotation)};
}

}  // namespace

template <>
stillpoint_bintree_options stillpoint::c::defaults() {
  const BintreeOptions own;
  return {.units_per_meter = own.axes.units_per_meter,
          .for_picture = own.for_picture,
          .triangles = own.triangles,
          .max_splits = own.max_splits,
          .exaggeration = own.exaggeration};
}

stillpoint_status stillpoint_bintree_options_init(stillpoint_bintree_options* options, size_t size) {
  return initialize(options, size);
}

stillpoint_status stillpoint_bintree_create(const stillpoint_world* world, const stillpoint_bintree_options* options,
                                            stillpoint_bintree** bintree) {
  return giving(bintree, [&] { return new stillpoint_bintree{Bintree(world_of(world), options_of(options))}; });
}

void stillpoint_bintree_destroy(stillpoint_bintree* bintree) { delete bintree; }

stillpoint_status stillpoint_bintree_update(stillpoint_bintree* bintree, const stillpoint_camera* camera,
                                            stillpoint_bintree_frame* frame) {
  return filling(frame, [&] { return plain_frame(needed(bintree, "bintree")->bintree.update(camera_of(camera))); });
}

stillpoint_status stillpoint_bintree_settle(stillpoint_bintree* bintree, const stillpoint_camera* camera,
                                            stillpoint_bintree_frame* frame) {
  return filling(frame, [&] { return plain_frame(needed(bintree, "bintree")->bintree.settle(camera_of(camera))); });
}
