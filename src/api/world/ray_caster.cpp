#include "stillpoint/ray_caster.h"

#include "api/ground/host_space.h"
#include "api/world/camera_state.h"
#include "base/checks.h"

namespace stillpoint {

struct RayCaster::State {
  State(std::shared_ptr<WorldState> source, int threads)
      : world(std::move(source)), workers{engine::check_threads(threads)} {}

  std::shared_ptr<WorldState> world;
  engine::Workers workers;
};

RayCaster::RayCaster(const World& world, const RayCasterOptions& options)
    : state_(std::make_unique<State>(WorldState::of(world), options.threads)) {}

RayCaster::~RayCaster() = default;

Shot RayCaster::shoot(const Camera& camera, const ShotOptions& options) {
  engine::check_range("the number of samples", options.samples, 1, engine::RenderOptions::max_samples);
  WorldState& world = *state_->world;
  const engine::Eye eye = eye_of(camera);
  const engine::Frame frame{static_cast<int>(world.checked(options.body)), true};
  std::optional<glm::dvec3> sun;
  if (options.sun) sun = engine::check_direction("the sun's direction", to_engine(*options.sun));
  CameraState& shared = CameraState::of(world);
  auto lock = world.read();
  const engine::DrawList list = shared.compose(frame, eye, sun, to_engine(options.unseen));
  lock.unlock();
  engine::CameraImage image =
      shared.caster.render(*state_->workers.executor(), list, {.samples = options.samples, .shadows = options.shadows},
                           {.color = options.color, .depth = true});
  return {std::move(image.color.rgb), std::move(image.depth.meters)};
}

}  // namespace stillpoint
