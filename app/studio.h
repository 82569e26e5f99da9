#pragma once

#include "camera.h"
#include "render/renderer.h"

namespace stillpoint::engine::app {

/// What `render` and `tour` take their pictures with.
class Studio {
 public:
  /// Checks the options, and starts nothing slow.
  Studio(const Arguments& arguments, const Body& body);

  /// The first call opens OpenGL meanwhile.
  DrawList compose(const Camera& camera);
  Picture picture(const DrawList& list) { return renderer_->picture(list, options_); }
  Renderer& renderer() { return *renderer_; }

 private:
  const Arguments& arguments_;
  const Body& body_;
  RenderOptions options_;
  ThreadPool pool_;
  Display display_;
  std::unique_ptr<Renderer> renderer_;
};

}  // namespace stillpoint::engine::app
