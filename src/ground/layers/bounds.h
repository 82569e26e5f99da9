#pragma once

#include <vector>

#include "ground/layers/program.h"

// Bounds on the ground from its recipe alone, by interval arithmetic.
namespace stillpoint::engine::terrain {

/// What each stage can put out.
std::vector<Range> output_ranges(const Program& program);

/// No height is outside this.
Range height_range(const Program& program);

/// The most that a stage's warp shortens a wavelength by.
double warp_stretch(const CompiledLayer& stage);

}  // namespace stillpoint::engine::terrain
