#pragma once

#include <vector>

#include "ground/definition.h"

namespace stillpoint::engine {

/// An upright capsule of a plant that is 1 high and has its usual width.
struct PlantSolid {
  double bottom = 0.0;
  double top = 0.0;
  double radius = 0.0;
};

/// The proportions and the defaults of a kind of scatter. Those of a released kind are part of the ground.
struct ScatterKindTraits {
  // These three are ratios of a radius around the vertical through an instance's site, to the instance's size.
  double footprint = 0.0;          ///< A pad or a road that comes this near clears the instance.
  double drawn = 0.0;              ///< It holds the drawn model, at its widest and with the most lean.
  double solid = 0.0;              ///< It holds the collision solids in the same way.
  std::vector<PlantSolid> solids;  ///< A plant has a trunk and a crown, or one of them.

  // The defaults of a rule.
  double spacing = 10.0;
  Range size{0.3, 2.0};
  std::vector<SurfaceType> on;
  std::optional<glm::ivec3> color;  ///< sRGB, from 0 to 255.
};

const ScatterKindTraits& traits_of(ScatterKind kind);

}  // namespace stillpoint::engine
