#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "ground/layers/program.h"

namespace stillpoint::engine::terrain {

/// The octaves that a grid of this spacing can show, in one pass. A spacing of zero gives the exact ground.
Pass single_pass(const Program& program, double spacing, Wanted wanted);

/// How many bands of a stage a grid of this spacing can show.
int shown_bands(const CompiledLayer& stage, double spacing);

inline constexpr int tier_count = 3;
/// Each tier's samples are this many times as close as the last's.
inline constexpr int tier_ratio = 4;
/// The error that interpolating one octave may add to a height, in sample spacings.
inline constexpr double tier_tolerance = 0.02;

/// The same octaves, shared out over grids from the coarsest to the one of this spacing. Each goes to the coarsest
/// that interpolates it within the tolerance.
std::array<Pass, tier_count> tiered_passes(const Program& program, double spacing, Wanted wanted);

}  // namespace stillpoint::engine::terrain
