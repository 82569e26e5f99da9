#pragma once

#include "ground/models/model.h"

namespace stillpoint::engine {

/// The textures of the built-in plants. They are also the layers of the reference shaders' texture `foliage`, in this
/// order. Those before `cactus_skin` are foliage, and those after it are not tinted.
enum class PlantTexture : std::uint8_t {
  leaf_cluster,
  fir_bough,
  hanging_twigs,
  fine_leaves,
  leaf_whorls,
  palm_frond,
  needle_tufts,
  needle_spray,
  cactus_skin,
  furrowed_bark,
  birch_bark,
  ringed_bark
};
inline constexpr int plant_textures = 12;
inline constexpr int plant_texture_side = 256;

/// Returns a texture, which is painted once and then shared. Its alpha has the same bits on every machine.
const Texture& plant_texture(PlantTexture texture);

/// These return the materials that use those textures. An instance's color tints the foliage, and not the bark.
Material foliage_material(PlantTexture texture);
Material bark_material(PlantTexture texture, const glm::vec3& color);

}  // namespace stillpoint::engine
