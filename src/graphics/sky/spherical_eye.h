#pragma once

#include "graphics/scene/draw_list.h"

namespace stillpoint::engine {

/// The eye in a space that is scaled along z to make the body a sphere. In that space, one set of atmosphere LUTs
/// serves every latitude of an ellipsoid.
struct SphericalEye {
  explicit SphericalEye(const DrawList& list);

  double z_scale;  ///< The scale factor along z.
  glm::dvec3 up;
  double height;    ///< Meters above the sphere.
  double exposure;  ///< Multiplies radiance before tone mapping.
};

}  // namespace stillpoint::engine
