#pragma once

#include "ground/noise/lattice.h"

// The constants of gradient noise in 16-bit fixed point, which has twice as many lanes as floats and a cheaper hash. It
// has the same distribution as the noise of gradient.h but another pattern, which repeats after 65,536 cells along the
// lattice's rotated axes.
namespace stillpoint::engine::noise::fine {

/// No value is farther than this from the result of exact arithmetic.
inline constexpr double rounding = 0.001;

inline constexpr std::array<std::int16_t, 3> key_step{0x5e37, 0x25eb, 0x42b3};
/// A corner's key times each of these gives one component of its gradient.
inline constexpr std::array<std::int16_t, 3> multiplier{0x2f3b, 0x6d95, -0x31a7};
/// Half the width of a cell. The values of two corners differ by up to five widths, which must fit in 16 bits.
inline constexpr std::int16_t half_cell = 3272;
/// Perlin's fade about the cell's middle is 1/2 + s (15 - 10 s² + 3 s⁴) / 16. The first term is two units low, which
/// keeps the fade under 1.
inline constexpr std::array<std::int16_t, 3> fade_terms{30718, -20480, 6144};

}  // namespace stillpoint::engine::noise::fine
