#pragma once

#include "ground/edits/edit_index.h"

// Noise is everywhere, so a few samples show how rough it is. An edit may lie wholly between them, so whatever draws
// the ground by samples asks here too.
namespace stillpoint::engine::terrain {

struct Overlooked {
  double size = 0.0;  ///< Half the width of the widest, up to the spacing.
  Range heights = Range::none();
};

/// The edits of an area that samples `spacing` apart may pass by.
Overlooked overlooked_edits(const EditIndex& edits, const Area& area, double spacing);

/// A point on a ray.
struct Passage {
  glm::dvec3 foot;  ///< On the datum.
  double height = 0.0;
  double level_share = 1.0;  ///< The horizontal part of the ray's direction.
};

struct Leeway {
  double step = 0.0;       ///< The ray leaps no bank within this.
  double room = HUGE_VAL;  ///< To the nearest bank, as high as its edit's level part.
};

/// Looks about `step` far, at the edits that are wider than `narrowest`. A bank may be as steep as a wall.
Leeway leeway_among_edits(const EditIndex& edits, const Passage& at, double step, double narrowest);

}  // namespace stillpoint::engine::terrain
