#pragma once

#include "graphics/cpu/ray_caster.h"

namespace stillpoint::engine::test {

inline DepthPicture cast_depth(Executor& executor, const DrawList& list, const Rows& rows = {}) {
  return RayCaster().render(executor, list, {}, {.depth = true}, rows).depth;
}

inline Picture cast_picture(Executor& executor, const DrawList& list, const RenderOptions& options,
                            DepthPicture* depth = nullptr, const Rows& rows = {}) {
  CameraImage image = RayCaster().render(executor, list, options, {.color = true, .depth = depth != nullptr}, rows);
  if (depth != nullptr) *depth = std::move(image.depth);
  return std::move(image.color);
}

}  // namespace stillpoint::engine::test
