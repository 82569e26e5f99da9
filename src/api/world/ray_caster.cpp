#include "stillpoint/ray_caster.h"

#include "api/ground/host_space.h"
#include "api/world/state.h"
#include "base/checks.h"
#include "graphics/cpu/ray_caster.h"
#include "graphics/scene/display.h"

namespace stillpoint {

struct RayCaster::State {
  State(std::shared_ptr<WorldState> source, int threads)
      : world(std::move(source)),
        pool(static_cast<int>(engine::check_range("the number of threads", threads, 0, 256))),
        display(world->world, pool, {.rule = engine::LodOptions::Rule::implicit}),
        caster(pool) {}

  /// Collects everything that the camera sees, under the world's read lock. The list is then rendered without the lock.
  engine::DrawList compose(const Camera& camera, const ShotOptions& options) {
    const engine::Eye eye = eye_of(camera);
    const auto lock = world->read();
    const engine::Frame frame = world->checked(Frame{static_cast<int>(world->checked(options.body))});
    display.transform().center_on(frame, eye.position, eye.body_from_eye);
    display.set_hidden_object(to_engine(options.unseen));
    display.set_sun(std::nullopt);
    if (options.sun)
      display.set_sun(world->world.ephemeris().stars_from(frame) *
                      engine::check_direction("the sun's direction", to_engine(*options.sun)));
    return display.still(eye.lens);
  }

  std::shared_ptr<WorldState> world;
  engine::ThreadPool pool;
  engine::Display display;
  engine::RayCaster caster;
};

RayCaster::RayCaster(const World& world, const RayCasterOptions& options)
    : state_(std::make_unique<State>(WorldState::of(world), options.threads)) {}

RayCaster::~RayCaster() = default;

Shot RayCaster::shoot(const Camera& camera, const ShotOptions& options) {
  engine::check_range("the number of samples", options.samples, 1, engine::RenderOptions::max_samples);
  const engine::DrawList list = state_->compose(camera, options);
  if (!options.color) return {{}, state_->caster.depth(list).meters};
  engine::DepthPicture depth;
  engine::Picture picture =
      state_->caster.picture(list, {.samples = options.samples, .shadows = options.shadows}, &depth);
  return {std::move(picture.rgb), std::move(depth.meters)};
}

}  // namespace stillpoint
