#pragma once

#include <array>
#include <span>

#include "ground/layers/program.h"

// Chooses which octaves to evaluate on a grid of samples, and on which of several coarser grids, called *tiers*.
namespace stillpoint::engine::terrain {

/// Returns one pass with the octaves that a grid of this spacing can show. A spacing of zero gives the exact ground.
Pass single_pass(const Program& program, double spacing, Wanted wanted);

/// Returns such a pass for the height of the first `layers` layers, which computes some `signals` too.
Pass partial_pass(const Program& program, int layers, double spacing, std::span<const Signal> signals);

inline constexpr int tier_count = 3;
/// The samples of each tier are this many times closer together than those of the tier before.
inline constexpr int tier_ratio = 4;
/// The error that interpolating one octave may add to a height, in sample spacings.
inline constexpr double tier_tolerance = 0.02;

/// Divides the octaves of `single_pass` among the tiers, from the coarsest to the tier of this spacing. Each octave
/// goes to the coarsest tier from which it can be interpolated within the tolerance.
std::array<Pass, tier_count> tiered_passes(const Program& program, double spacing, Wanted wanted);

}  // namespace stillpoint::engine::terrain
