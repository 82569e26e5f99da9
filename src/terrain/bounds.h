#pragma once

#include <vector>

#include "terrain/program.h"

// Bounds on the ground from its recipe alone, by interval arithmetic.
namespace stillpoint::terrain {

/// What each stage can put out.
std::vector<Range> output_ranges(const Program& program);

/// No height is outside this.
Range height_range(const Program& program);

/// The most that the ground within `distance` of a site differs from a sample there, which leaves out the octaves that
/// `spacing` cannot show. It rests on each kind's `steepness`, which the tests hold against dense samples.
double height_variation(const Program& program, double distance, double spacing);

/// The most that a stage's warp shortens a wavelength by.
double warp_stretch(const Stage& stage);

}  // namespace stillpoint::terrain
