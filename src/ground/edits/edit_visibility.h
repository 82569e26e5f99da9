#pragma once

#include "ground/edits/edit_index.h"

// Noise is everywhere, so a few samples show how rough it is, but an edit may lie wholly between samples. Code that
// draws the ground from samples uses these functions so that it does not miss such an edit.
namespace stillpoint::engine::terrain {

struct UnsampledEdits {
  double size = 0.0;  ///< Half the width of the widest such edit, up to the spacing.
  Range heights = Range::none();
};

/// Describes the edits in an area that samples `spacing` apart may miss.
UnsampledEdits unsampled_edits(const EditIndex& edits, const Area& area, double spacing);

/// A point on a ray.
struct RayPoint {
  glm::dvec3 foot;  ///< The point of the datum under it.
  double height = 0.0;
  double level_share = 1.0;  ///< The horizontal part of the ray's direction.
};

struct StepLimit {
  double step = 0.0;            ///< The ray can advance this far without jumping over a bank.
  double clearance = HUGE_VAL;  ///< The distance to the nearest bank, taken to be as high as its edit's level part.
};

/// Limits a ray's step near edits, whose banks may be as steep as walls. It considers the edits within about `step`
/// that are wider than `narrowest`.
StepLimit step_limit_near_edits(const EditIndex& edits, const RayPoint& at, double step, double narrowest);

}  // namespace stillpoint::engine::terrain
