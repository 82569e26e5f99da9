// Columnar cacti: three saguaros with different numbers of arms, and an organ pipe.

#include "ground/models/plant_models.h"
#include "ground/models/plant_textures.h"
#include "ground/models/scatter_models.h"
#include "ground/models/stem_mesh.h"

namespace stillpoint::engine {
namespace {

using namespace plants;

std::vector<Stem> cactus_stems(int variant) {
  PlantRandom random(variant);
  const bool organ_pipe = variant == 3;
  const float radius = organ_pipe ? 0.036F : 0.056F;
  std::vector<Stem> stems{{{-0.08F * upward, {0.01F, 0.0F, 0.4F}, upward * (1.0F - radius)}, radius, 0.9F * radius}};
  for (int k = 0; k < std::array{2, 4, 1, 8}.at(variant); ++k) {
    const glm::vec3 outward = horizontal_direction((variant == 0 ? 170.0 : golden_angle) * k);
    const float from = organ_pipe ? -0.02F : random.between(0.28F, 0.5F);
    const float reach = organ_pipe ? random.between(0.1F, 0.24F) : random.between(0.17F, 0.21F);
    const float to = from + (organ_pipe ? random.between(0.45F, 0.9F) : random.between(0.22F, 0.4F));
    const Arch arm{upward * from, outward * (1.1F * reach) + upward * (from - 0.02F), outward * reach + upward * to};
    stems.push_back({arm, 0.033F, organ_pipe ? 0.033F : 0.04F});
  }
  return stems;
}

}  // namespace

Model cactus_model(int variant) {
  ModelPart skin{
      {.color = {2.0F, 2.0F, 2.0F, 1.0F}, .roughness = 0.7F, .textures = {plant_texture(PlantTexture::cactus_skin)}}};
  for (int level = 0; level < scatter_levels; ++level) {
    skin.levels.emplace_back();
    for (Stem& stem : cactus_stems(variant)) {
      stem.domed = level < 2;
      add_stem(skin, stem, std::array{10, 5, 3, 3}.at(level), std::array{7, 4, 2, 1}.at(level), {3.0F, 6.0F});
    }
  }
  return plant_of(std::move(skin));
}

}  // namespace stillpoint::engine
