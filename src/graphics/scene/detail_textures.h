#pragma once

#include <cstdint>
#include <vector>

#include "ground/materials/shading.h"

namespace stillpoint::engine {

/// Patterns finer than any patch, which repeat. They are for the eye alone, and no part of the ground.
enum class Detail : std::uint8_t { grain, gravel, blades, cracks, tufts, crowns, waves };
inline constexpr int detail_count = 7;
inline constexpr int detail_side = 512;

/// A pattern and its mipmaps, down to one texel. A texel holds brightness, warmth, and the slopes along the rows and
/// across them; each is 128 on average, so that a pattern fades to nothing with distance.
std::vector<std::vector<Texel>> make_detail(Detail detail);

}  // namespace stillpoint::engine
