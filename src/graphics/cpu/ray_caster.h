#pragma once

#include <list>

#include "base/thread_pool.h"
#include "formats/images/picture.h"
#include "graphics/cpu/instance_bvh.h"
#include "graphics/sky/atmosphere_luts.h"

namespace stillpoint::engine {

/// Draws the ground's implicit surface on the CPU, with no mesh and no OpenGL, as James's first fractal terrain was
/// drawn. Its draw lists must be made with `LodOptions::Rule::implicit`. The result does not depend on the number of
/// threads.
class RayCaster {
 public:
  explicit RayCaster(ThreadPool& pool) : pool_(pool) {}

  /// Renders the given rows of the picture, and also their depth if `depth` is not null. With one sample per pixel, the
  /// depth costs nothing extra.
  Picture picture(const DrawList& list, const RenderOptions& options, DepthPicture* depth = nullptr,
                  const Rows& rows = {});
  /// Renders the same depth image as `Renderer::depth`.
  DepthPicture depth(const DrawList& list, const Rows& rows = {});

 private:
  const AtmosphereLuts& luts_of(const BodyParameters& body);

  ThreadPool& pool_;
  raycast::ModelBvhCache model_bvhs_;
  std::list<AtmosphereLuts> luts_;
};

}  // namespace stillpoint::engine
