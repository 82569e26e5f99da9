#pragma once

#include "ground/layers/block.h"
#include "ground/layers/program.h"

// What all kinds of layer share: masks, warping, and the way from a sum of octaves to an output.
namespace stillpoint::engine::terrain {

void add_up(const Sum& sum, const Block& block, Plane& total);

/// Sets the block's `gate`, and says whether it is above zero anywhere. `seen` may be null.
bool open_gate(const CompiledLayer& stage, Block& block, Survey::Seen* seen);

/// Sets the block's `warped`.
void warp_sites(const CompiledLayer& stage, Block& block);

/// Takes `value` through the input, offset, curve and terraces into `shaped`. Sets `curve_slope` if there is a curve.
void shape(const CompiledLayer& stage, Block& block, const Plane& value, Plane& shaped);

}  // namespace stillpoint::engine::terrain
