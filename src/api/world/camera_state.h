#pragma once

#include "api/world/state.h"
#include "graphics/cpu/ray_caster.h"
#include "graphics/scene/display.h"

namespace stillpoint::detail {

/// What the ray-cast pictures of one world share. It is thread-safe.
struct CameraState {
  explicit CameraState(const engine::World& shown) : world(shown) {}

  /// Returns a world's state, which the first call makes.
  static CameraState& of(WorldState& state) {
    std::call_once(state.camera_made, [&] { state.camera = std::make_shared<CameraState>(state.world); });
    return *state.camera;
  }

  /// Collects what an eye sees. Hold the world's read lock, which rendering the list does not need. The sun's direction
  /// is in `frame`.
  engine::DrawList compose(engine::Frame frame, const engine::Eye& eye, const std::optional<glm::dvec3>& sun,
                           const engine::ObjectId& hidden) {
    const std::scoped_lock lock(mutex);
    display.transform().center_on(frame, eye.position, eye.body_from_eye);
    display.set_hidden_object(hidden);
    display.set_sun(sun ? std::optional(world.ephemeris().stars_from(frame) * *sun) : std::nullopt);
    return display.still(eye.lens);
  }

  /// A display for the ray caster streams nothing, so it posts no tasks.
  struct NoThreads : engine::Executor {
    void post(std::function<void()> task) override { task(); }
  };

  const engine::World& world;
  std::mutex mutex;  ///< Guards `display`.
  NoThreads executor;
  engine::Display display{world, executor, {.rule = engine::LodOptions::Rule::implicit}};
  engine::RayCaster caster;
};

}  // namespace stillpoint::detail

namespace stillpoint {
using detail::CameraState;
}
