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
  const ShotOptions standard;
  return {.samples = standard.samples, .shadows = standard.shadows};
}

stillpoint_status stillpoint_shot_options_init(stillpoint_shot_options* options, size_t size) {
  return initialize(options, size);
}

stillpoint_status stillpoint_ray_caster_create(const stillpoint_world* world,
                                               const stillpoint_ray_caster_options* options,
                                               stillpoint_ray_caster** caster) {
  return guarded(
      caster, [&] { return new stillpoint_ray_caster{RayCaster(world_of(world), {read_options(options).threads})}; });
}

void stillpoint_ray_caster_destroy(stillpoint_ray_caster* caster) { delete caster; }

stillpoint_status stillpoint_ray_caster_shoot(stillpoint_ray_caster* caster, const stillpoint_camera* camera,
                                              const stillpoint_shot_options* options, uint8_t* color, float* depth) {
  return guarded([&] {
    const stillpoint_shot_options given = read_options(options);
    ShotOptions settings{given.body,    color != nullptr, given.shadows,
                         given.samples, std::nullopt,     from_c(given.unseen)};
    if (from_c(given.sun) != Vec3{}) settings.sun = from_c(given.sun);
    if (!settings.color) non_null(depth, "depth");
    const Shot shot = non_null(caster, "caster")->caster.shoot(camera_of(camera), settings);
    std::ranges::copy(shot.color, color);
    if (depth != nullptr) std::ranges::copy(shot.depth, depth);
  });
}
