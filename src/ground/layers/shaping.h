#pragma once

#include "ground/layers/block.h"
#include "ground/layers/program.h"

// The steps that all kinds of layer share: masks, warping, and the shaping of the sum of the octaves.
namespace stillpoint::engine::terrain {

/// Sets `total` to a weighted sum of signals.
void evaluate_sum(const Sum& sum, const Block& block, Plane& total);

/// Sets `block.coverage` to the product of the masks, and returns whether it is above zero anywhere. If `observed` is
/// not null, it collects the range of each mask's signal.
bool find_coverage(const CompiledLayer& layer, Block& block, Survey::LayerRanges* observed);

/// Sets `block.warped` to the sites as the layer's warp displaces them.
void warp_sites(const CompiledLayer& layer, Block& block);

/// Applies the input, the offset, the curve and the terraces to `value`, and stores the result in `shaped`. It also
/// sets `block.curve_slope` if there is a curve.
void shape(const CompiledLayer& layer, Block& block, const Plane& value, Plane& shaped);

}  // namespace stillpoint::engine::terrain
