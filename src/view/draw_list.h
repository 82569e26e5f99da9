#pragma once

#include "lod/eye.h"
#include "lod/selection.h"
#include "world/appearance.h"

namespace stillpoint::engine {

/// What a renderer needs to know of a body, besides its patches.
struct Setting {
  Shape shape = Shape::sphere(6371000.0);
  std::optional<double> sea_level;
  double floor = 0.0;  ///< The height down to which there is air: the sea's, or about the lowest ground's.
  Appearance appearance;
};

/// One frame, in a body's frame.
struct DrawList {
  Setting setting;
  Eye eye;
  glm::dvec3 sun{0.0, 0.0, 1.0};  ///< Toward it.
  Selection terrain;
};

}  // namespace stillpoint::engine
