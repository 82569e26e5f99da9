#pragma once

#include "ground/edits/edit_index.h"
#include "ground/mesh/patch.h"

// A change to the ground lies in a patch of every level, but a small one falls between the samples of most of them.
// Those patches need not be built again, which is what makes a stroke of a brush show quickly.
namespace stillpoint::engine {

/// Returns whether some of the `changes` may alter a sample of a cell's patch, or take the ground past its bounds.
bool alters_patch(const Shape& shape, const terrain::EditIndex& changes, const Cell& cell);

/// Returns a tile that the changes did not alter, with an error that allows for the edits between its samples.
std::shared_ptr<const PatchTile> with_edit_error(const Ground& ground, std::shared_ptr<const PatchTile> tile);

/// Returns a copy of a tile that strokes have outdated, with bounds that hold the new ground too.
std::shared_ptr<const PatchTile> with_room_for(const Shape& shape, const terrain::EditIndex& changes,
                                               const PatchTile& tile);

}  // namespace stillpoint::engine
