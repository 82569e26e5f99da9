#pragma once

#include "camera.h"
#include "render/renderer.h"

namespace stillpoint::engine::app {

RenderOptions render_options(const Arguments& arguments);

/// What `render` and `tour` take their pictures with.
class Studio {
 public:
  /// Checks the options, and starts nothing slow.
  Studio(const Arguments& arguments, World& world);

  /// The first call opens OpenGL meanwhile.
  DrawList compose(const Camera& camera);
  Picture picture(const DrawList& list) { return renderer_->picture(list, options_); }
  Renderer& renderer() { return *renderer_; }

 private:
  const Arguments& arguments_;
  World& world_;
  RenderOptions options_;
  ThreadPool pool_;
  Display display_;
  std::unique_ptr<Renderer> renderer_;
};

}  // namespace stillpoint::engine::app
