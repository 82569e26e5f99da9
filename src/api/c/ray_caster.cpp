// The C API's ray caster.

#include "stillpoint/ray_caster.h"

#include "api/c/boundary.h"

using namespace stillpoint;
using namespace stillpoint::c;

struct stillpoint_ray_caster {  // NOLINT(readability-identifier-naming)
  RayCaster caster;
};

template <>
stillpoint_shot_options stillpoint::c::defaults() {
  const ShotOptions own;
  return {.samples = own.samples, .shadows = own.shadows};
}

stillpoint_status stillpoint_shot_options_init(stillpoint_shot_options* options, size_t size) {
  return initialize(options, size);
}

stillpoint_status stillpoint_ray_caster_create(const stillpoint_world* world,
                                               const stillpoint_ray_caster_options* options,
                                               stillpoint_ray_caster** caster) {
  return giving(caster, [&] {
    RayCasterOptions own;
    if (options != nullptr) own.threads = Sized(options, "options").get().threads;
    return new stillpoint_ray_caster{RayCaster(world_of(world), own)};
  });
}

void stillpoint_ray_caster_destroy(stillpoint_ray_caster* caster) { delete caster; }

stillpoint_status stillpoint_ray_caster_shoot(stillpoint_ray_caster* caster, const stillpoint_camera* camera,
                                              const stillpoint_shot_options* options, uint8_t* color, float* depth) {
  return guarded([&] {
    ShotOptions wanted;
    if (options != nullptr) {
      const stillpoint_shot_options own = Sized(options, "options").get();
      wanted = {.body = own.body, .shadows = own.shadows, .samples = own.samples, .unseen = cpp(own.unseen)};
      if (cpp(own.sun) != Vec3{}) wanted.sun = cpp(own.sun);
    }
    wanted.color = color != nullptr;
    if (!wanted.color) needed(depth, "depth");
    const Shot shot = needed(caster, "caster")->caster.shoot(camera_of(camera), wanted);
    std::ranges::copy(shot.color, color);
    if (depth != nullptr) std::ranges::copy(shot.depth, depth);
  });
}
