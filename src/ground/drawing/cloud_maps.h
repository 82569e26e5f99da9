#pragma once

#include <vector>

#include "ground/materials/shading.h"

// Generates the textures from which `clouds.glsl` builds clouds. They affect only the picture.
namespace stillpoint::engine {

inline constexpr int cloud_noise_side = 64;
/// Generates a 3D noise texture that tiles along all three axes, with x varying fastest. A texel holds the density,
/// which averages 128, and its gradient.
std::vector<Texel> make_cloud_noise();

inline constexpr int weather_side = 320;
/// Generates the cloudiness in each direction, with belts, fronts and cyclones, as the six faces of an OpenGL cube map.
/// The values are centered near 128.
std::vector<std::uint8_t> make_weather_map(std::int64_t seed);

}  // namespace stillpoint::engine
