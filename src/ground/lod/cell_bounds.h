#pragma once

#include "ground/lod/box.h"
#include "ground/query/height_tiles.h"

namespace stillpoint::engine {

/// Returns a box that all but certainly holds a cell's ground, and whatever is within `padding` meters of it. It comes
/// from the height tiles, so it costs far less than a patch.
Box likely_box(HeightTiles& tiles, const Cell& cell, double padding);

}  // namespace stillpoint::engine
