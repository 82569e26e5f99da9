#pragma once

#include "ground/body.h"
#include "ground/lod/eye.h"

namespace stillpoint::engine {

/// What a renderer needs to know about a body, besides its patches.
struct BodyParameters {
  Shape shape = Shape::sphere(6371000.0);
  /// The sea level under the eye. The whole sea is drawn at this level, except for its shores.
  std::optional<double> sea_level;
  /// The height of the bottom of the atmosphere: the sea's, or roughly that of the lowest ground.
  double floor = 0.0;
  Appearance appearance;
  std::int64_t seed = 0;
  double geoid = 0.0;             ///< The geoid height under the eye. `sea_level` includes it.
  bool has_inland_water = false;  ///< As in `Ground`.
  double eye_depth = 0.0;         ///< How far the eye is under water, or zero.
  bool eye_in_fresh_water = false;
  /// The share of forest around the eye, from 0 to 1. It falls to zero as the eye rises above the trees.
  double canopy = 0.0;
};

/// Returns the parameters that do not depend on the eye.
BodyParameters body_parameters(const Body& body);
/// Returns those parameters with the water and the canopy at an eye filled in. The heights are multiplied by
/// `exaggeration`.
BodyParameters seen_from(BodyParameters body, const Ground& ground, const Position& eye, double exaggeration = 1.0);

/// A body as one eye sees it at one moment, which is all that its lighting depends on.
struct BodyView {
  const BodyParameters& body;
  const Eye& eye;
  glm::dvec3 sun;  ///< The direction toward the sun.
  WorldTime time;
};

}  // namespace stillpoint::engine
