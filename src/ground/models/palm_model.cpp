// A palm is one trunk with a crown of arching fronds. A frond is a textured strip whose two halves hang from its rib.

#include "ground/models/plant_models.h"
#include "ground/models/plant_textures.h"
#include "ground/models/scatter_models.h"
#include "ground/models/stem_mesh.h"
#include "ground/scatter/scatter.h"

namespace stillpoint::engine {
namespace {

using namespace plants;

struct PalmShape {
  float trunk_height;
  float trunk_radius;
  float lean;
  float frond_length;
  int fronds;
};

/// Two coconut palms, a date palm, and a young palm that is mostly fronds.
constexpr std::array<PalmShape, scatter_variants> palm_shapes{{{0.77F, 0.014F, 0.07F, 0.36F, 22},
                                                               {0.79F, 0.012F, 0.13F, 0.33F, 19},
                                                               {0.72F, 0.024F, 0.01F, 0.36F, 36},
                                                               {0.52F, 0.022F, 0.03F, 0.62F, 16}}};

/// `age` runs from 0 for the upright frond in the middle to 1 for the lowest, which hangs and has turned yellow.
void add_palm_frond(ModelPart& leaves, const glm::vec3& root, const glm::vec3& outward, float length, float age,
                    int level) {
  const int columns = level < 2 ? 2 : 1;
  const int segments = std::array{6, 3, 2, 1}.at(level);
  const float half_width = length * std::array{0.17F, 0.19F, 0.2F, 0.22F}.at(level);
  const glm::vec3 rise = horizontal_direction(80.0F - 85.0F * age);
  const glm::vec3 fall = horizontal_direction(25.0F - 95.0F * age);
  const glm::vec3 control = root + (outward * rise.x + upward * rise.y) * (0.55F * length);
  const Arch rib{root, control, control + (outward * fall.x + upward * fall.y) * (0.5F * length)};
  const glm::vec3 across = glm::cross(outward, upward);
  const glm::vec3 color =
      glm::mix(glm::vec3(1.2F - 0.4F * age), glm::vec3(2.0F, 1.0F, 0.7F), glm::smoothstep(0.85F, 1.0F, age));
  add_grid(leaves, columns, segments, [&](int column, int row) {
    const glm::vec2 uv(fraction_of(column, columns), fraction_of(row, segments));
    const float side = 2.0F * uv.x - 1.0F;
    const glm::vec3 top = glm::cross(across, rib.tangent(uv.y));
    const glm::vec3 normal = top + across * (0.6F * side) + 0.6F * upward;
    // From afar, the texture's mipmaps are too transparent. The coarser levels are solid instead: they taper, are
    // twisted so that they show from the side, and sample one texel of the rib.
    if (level >= 2) {
      const glm::vec3 edge = (0.7F * across + 0.6F * top) * (side * half_width * (row == segments ? 0.5F : 1.0F));
      return shaded(rib.at(uv.y) + edge, normal, {0.5F, 0.1F}, color * 0.6F);
    }
    return shaded(rib.at(uv.y) + (across * side - top * (0.55F * side * side)) * half_width, normal, uv,
                  color * (0.7F + 0.45F * uv.y));
  });
}

}  // namespace

Model palm_model(int variant) {
  const PalmShape& shape = palm_shapes.at(variant);
  ModelPart leaves{foliage_material(PlantTexture::palm_frond)};
  ModelPart wood{bark_material(PlantTexture::ringed_bark, {0.34F, 0.28F, 0.2F})};
  const glm::vec3 top(shape.lean, 0.0F, shape.trunk_height);
  const Arch trunk{-0.06F * upward, {0.1F * shape.lean, 0.0F, 0.5F * shape.trunk_height}, top};
  for (int level = 0; level < scatter_levels; ++level) {
    leaves.levels.emplace_back();
    wood.levels.emplace_back();
    add_stem(wood, {trunk, shape.trunk_radius, 0.75F * shape.trunk_radius, level == 0 ? 1.0F : 0.0F},
             std::array{9, 4, 3, 3}.at(level), std::array{8, 3, 1, 1}.at(level), {2.0F, 9.0F});
    PlantRandom random(variant);
    const int fronds = std::array{shape.fronds, shape.fronds * 3 / 4, 9, 5}.at(level);
    for (int k = 0; k < fronds; ++k) {
      const glm::vec3 outward = horizontal_direction(golden_angle * k + random.between(-15.0F, 15.0F));
      const float length = shape.frond_length * random.between(0.85F, 1.05F);
      const float age = level == 3 ? 0.1F + 0.15F * static_cast<float>(k) : fraction_of(k + 1, fronds);
      add_palm_frond(leaves, top, outward, length, age, level);
    }
  }
  return plant_of(std::move(leaves), std::move(wood));
}

}  // namespace stillpoint::engine
