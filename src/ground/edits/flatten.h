#pragma once

#include "ground/edits/edit_index.h"
#include "ground/layers/block.h"
#include "ground/materials/material_blend.h"

// What edits do to the ground: each draws the height toward its own, wholly within its radius and less over its
// falloff.
namespace stillpoint::engine::terrain {

/// Applies the edits that come after the first `after` layers to a block's heights.
void level(const Program& program, int after, Wanted wanted, Block& block);

/// Lays the edits' own surfaces on `count` samples from `start` on.
void pave(const Ground& ground, const Grid& grid, int start, int count, Paint& paint);

/// The ground of an area, before or after some edits.
struct Unevenness {
  Range heights;
  double miss = 0.0;  ///< The most that it differs from the linear interpolation of its samples.
};

/// Takes that through the edits that come after the first `after` layers. No point is over `reach` from a sample.
Unevenness leveled(const EditIndex& edits, int after, const Area& area, double reach, Unevenness ground);

}  // namespace stillpoint::engine::terrain
