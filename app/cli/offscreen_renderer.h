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
  explicit OffscreenOptions(const Command& owner) : command(owner) {}

  const Command& command;
  Text device{command.parser, "--device", "NAME",
              "A number or a part of a name that `stillpoint devices` lists (default: the first that works)"};
  PictureOptions picture{command.parser};
  CameraOptions camera{command};
  DetailOptions detail{command};
};

/// Takes still pictures of a world without a window, with either OpenGL or the ray caster.
class OffscreenRenderer {
 public:
  /// Checks the options, and starts nothing slow. Both arguments must outlive the renderer.
  OffscreenRenderer(const OffscreenOptions& options, World& world);

  /// Sets the world's time, and builds all that the camera sees at full detail. The first call opens OpenGL meanwhile.
  DrawList build_draw_list(const Camera& camera);
  /// Draws a band of rows, and their depth too if `depth` is not null.
  Picture picture(const DrawList& list, const Rows& rows = {}, DepthPicture* depth = nullptr);
  DepthPicture depth(const DrawList& list, const Rows& rows);
  /// Describes what draws. For OpenGL, this is known after the first `build_draw_list`.
  [[nodiscard]] const std::string& device() const { return device_; }

 private:
  const OffscreenOptions& options_;
  World& world_;
  RenderOptions render_options_;
  ThreadPool pool_;
  Display display_;
  RayCaster caster_{pool_};
  /// Null for the ray caster. Unlike a `unique_ptr`, it can be destroyed in a build that does not define `Renderer`.
  std::shared_ptr<Renderer> renderer_;
  std::string device_;
};

}  // namespace stillpoint::engine::app
