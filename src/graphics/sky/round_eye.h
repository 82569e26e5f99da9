#pragma once

#include "graphics/scene/draw_list.h"

namespace stillpoint::engine {

/// An eye as seen in the space where its body is a sphere, on which one set of the air's tables serves every latitude.
struct RoundEye {
  explicit RoundEye(const DrawList& list);

  double stretch;  ///< Along z.
  glm::dvec3 up;
  double height;
  double exposure;
};

}  // namespace stillpoint::engine
