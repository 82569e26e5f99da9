#pragma once

#include "ground/edits/edit_index.h"
#include "ground/layers/block.h"
#include "ground/materials/material_blend.h"

// What pads and roads do to the ground. Each pulls the height toward its target: fully within its radius, and less and
// less over its falloff. Strokes of brushes come after all layers, and take their turns with the pads and roads there.
namespace stillpoint::engine::terrain {

/// Applies the edits that come after the first `after` layers to a block's heights.
void apply_flattening(const Program& program, int after, Wanted wanted, Block& block);

/// Returns the share of a layer's output that the edits after that layer leave at a point of the datum.
double unedited_share(const EditIndex& edits, int layer, const glm::dvec3& point);

/// Blends the edits' own surface types and colors into `count` samples from `start` on.
void blend_edit_materials(const Ground& ground, const Grid& grid, int start, int count, MaterialBlend& blend);

/// Bounds on the ground of an area, before or after some edits.
struct HeightBounds {
  Range heights;
  double error = 0.0;  ///< The most that the ground differs from the linear interpolation of its samples.
};

/// Carries the bounds through the edits that come after the first `after` layers. No point of the area is more than
/// `radius` from a sample. docs/layer-kinds.md, "Pads and roads", has the formulas.
HeightBounds bound_edits(const Program& program, const Block& block, int after, const Area& area, double radius,
                         HeightBounds ground);

}  // namespace stillpoint::engine::terrain
