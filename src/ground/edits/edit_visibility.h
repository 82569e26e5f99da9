#pragma once

#include "ground/ground.h"

// Noise is everywhere, so a few samples show how rough it is, but an edit may lie wholly between samples. Code that
// draws the ground from samples uses this function so that it does not miss such an edit.
namespace stillpoint::engine::terrain {

struct UnsampledEdits {
  double size = 0.0;              ///< Half the width of the widest such edit, up to the spacing.
  Range heights = Range::none();  ///< The target heights of such pads and roads.
  Range offsets;                  ///< What such strokes may add to the height.
};

/// Describes the edits in an area that samples `spacing` apart may miss.
UnsampledEdits unsampled_edits(const Ground& ground, const Area& area, double spacing);

}  // namespace stillpoint::engine::terrain
