#pragma once

#include <vector>

#include "ground/materials/shading.h"

// What `clouds.glsl` makes clouds of. They are for the eye alone.
namespace stillpoint::engine {

inline constexpr int puff_side = 64;
/// Billows that repeat along all three axes, in rows and then layers. A texel holds their density, which is 128 on
/// average, and its gradient.
std::vector<Texel> make_puffs();

inline constexpr int weather_side = 320;
/// How cloudy each direction is, 128 on average: belts, fronts and cyclones. It is the faces of an OpenGL cube map.
std::vector<std::uint8_t> make_weather(std::int64_t seed);

}  // namespace stillpoint::engine
