#pragma once

#include "ground/models/plant_geometry.h"

namespace stillpoint::engine::plants {

/// A trunk, a limb or a cactus's arm.
struct Stem {
  Arch path;
  float radius = 0.0F;
  float end_radius = 0.0F;
  float flare = 0.0F;       ///< How much wider it is at its start, as a fraction of `radius`.
  bool buttressed = false;  ///< Whether only every other side flares.
  bool domed = false;       ///< Whether its end is closed with a dome.
};

/// Adds a tube along a stem to the part's last level. Its texture repeats `repeats.x` times around the tube, and
/// `repeats.y` times in each unit of length.
void add_stem(ModelPart& part, const Stem& stem, int sides, int segments, const glm::vec2& repeats);

}  // namespace stillpoint::engine::plants
