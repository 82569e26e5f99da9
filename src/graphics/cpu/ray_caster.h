#pragma once

#include <list>

#include "base/thread_pool.h"
#include "formats/images/picture.h"
#include "graphics/cpu/model_cast.h"
#include "graphics/scene/render_options.h"
#include "graphics/sky/light_tables.h"

namespace stillpoint::engine {

/// Draws the ground's implicit surface with no mesh and no OpenGL, as James's first fractal terrain was. Its lists are
/// made with `LodOptions::Rule::implicit`. A picture does not depend on the number of threads.
class RayCaster {
 public:
  explicit RayCaster(ThreadPool& pool) : pool_(pool) {}

  /// With one sample a pixel, its depth costs nothing more. `rows` is as for `Renderer::picture`.
  Picture picture(const DrawList& list, const RenderOptions& options, DepthPicture* depth = nullptr,
                  const Rows& rows = {});
  /// As `Renderer::depth` gives it.
  DepthPicture depth(const DrawList& list, const Rows& rows = {});

 private:
  const LightTables& tables_of(const BodyParameters& setting);

  ThreadPool& pool_;
  raycast::ModelShapes shapes_;
  std::list<std::pair<Air, LightTables>> tables_;
};

}  // namespace stillpoint::engine
