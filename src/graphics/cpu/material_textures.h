#pragma once

#include "graphics/cpu/lighting.h"
#include "ground/materials/shading.h"

namespace stillpoint::engine::raycast {

/// Gives a sample of the ground its color, from texel `index` of a shading and from the textures of the materials
/// there, whose normal maps also tilt its normal. `point` is in the body's frame, and `footprint` is the sample's width
/// on the ground.
void set_ground_color(const Shape& shape, const Shading& shading, std::size_t index, const glm::dvec3& point,
                      double footprint, GBufferSample& sample);

}  // namespace stillpoint::engine::raycast
