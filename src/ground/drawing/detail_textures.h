#pragma once

#include <cstdint>
#include <vector>

#include "ground/materials/shading.h"

namespace stillpoint::engine {

/// The tiling detail textures, which add patterns finer than any patch. They affect only the shading, and are not part
/// of the ground. `detail.glsl` lists them in the same order.
enum class Detail : std::uint8_t { grain, gravel, blades, cracks, tufts, crowns, waves, litter, drifts, beds };
inline constexpr int detail_count = 10;
inline constexpr int detail_side = 512;

/// Generates a detail texture and its mipmaps, down to one texel. A texel holds brightness, warmth, and the slopes
/// along and across the rows. Each channel averages 128, so that the pattern fades out with distance.
std::vector<std::vector<Texel>> make_detail_texture(Detail detail);

}  // namespace stillpoint::engine
