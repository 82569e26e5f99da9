#pragma once

#include "cli/options/camera.h"
#include "cli/options/picture.h"
#include "graphics/cpu/ray_caster.h"

namespace stillpoint::engine {
class Renderer;
}

namespace stillpoint::engine::app {

/// The options that `render` and `tour` share.
struct OffscreenOptions {
  explicit OffscreenOptions(const Command& owner, std::function<bool()> prefers_ray_caster = {})
      : command(owner), picture{owner.parser, std::move(prefers_ray_caster)} {}

  const Command& command;
  Text device{command.parser, "--device", "NAME",
              "A number or a part of a name that `stillpoint devices` lists (default: the first that works)"};
  PictureOptions picture;
  CameraOptions camera{command};
  DetailOptions detail{command};
};

/// Takes still pictures of a world without a window, with either OpenGL or the ray caster.
class OffscreenRenderer {
 public:
  /// Checks the options, and starts nothing slow. Both arguments must outlive the renderer. `for_sensors`
  /// must be set to draw any channel but the color.
  OffscreenRenderer(const OffscreenOptions& options, World& world, bool for_sensors = false);

  /// Sets the world's time, and builds all that the camera sees at full detail. The first call opens OpenGL meanwhile.
  DrawList build_draw_list(const Camera& camera);
  /// Draws a band of rows. With OpenGL, the ray caster still makes the channels other than color and depth, and the
  /// depth of water.
  CameraImage draw(const DrawList& list, const Channels& channels, const Rows& rows = {},
                   const std::optional<Pinhole>& calibration = std::nullopt);
  /// Describes what draws. For OpenGL, this is known after the first `build_draw_list`.
  [[nodiscard]] const std::string& device() const { return device_; }

 private:
  const OffscreenOptions& options_;
  World& world_;
  WorldTime opened_at_ = world_.time;  ///< It is zero, unless the world was saved.
  RenderOptions render_options_;
  ThreadPool pool_;
  Display display_;
  RayCaster caster_;
  /// Null for the ray caster. Unlike a `unique_ptr`, it can be destroyed in a build that does not define `Renderer`.
  std::shared_ptr<Renderer> renderer_;
  std::string device_;
};

}  // namespace stillpoint::engine::app
