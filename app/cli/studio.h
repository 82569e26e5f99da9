#pragma once

#include "cli/camera.h"
#include "graphics/cpu/ray_caster.h"

namespace stillpoint::engine {
class Renderer;
}

namespace stillpoint::engine::app {

/// Whether the ray caster is asked for, or is all that this build has.
bool casts_rays(const Arguments& arguments);
RenderOptions render_options(const Arguments& arguments);

/// What `render` and `tour` take their pictures with.
class Studio {
 public:
  /// Checks the options, and starts nothing slow.
  Studio(const Arguments& arguments, World& world);

  /// The first call opens OpenGL meanwhile, if that is what draws.
  DrawList compose(const Camera& camera);
  Picture picture(const DrawList& list, const Rows& rows = {}, DepthPicture* depth = nullptr);
  DepthPicture depth(const DrawList& list, const Rows& rows);
  [[nodiscard]] const std::string& device() const { return device_; }

 private:
  const Arguments& arguments_;
  World& world_;
  RenderOptions options_;
  ThreadPool pool_;
  Display display_;
  RayCaster caster_{pool_};
  std::shared_ptr<Renderer> renderer_;
  std::string device_;
};

}  // namespace stillpoint::engine::app
