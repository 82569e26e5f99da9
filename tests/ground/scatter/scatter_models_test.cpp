#include "ground/models/scatter_models.h"

#include <gtest/gtest.h>

#include "ground/scatter/scatter_search.h"
#include "support/worlds.h"
#include "world/query/scatter_cells.h"

namespace stillpoint::engine::test {
namespace {

/// Hashes what rays meet of the kinds from `first` to `last`: the finest triangles, and the holes in their textures.
std::uint64_t hash_of_models(ScatterKind first, ScatterKind last) {
  Hasher hasher;
  for (int k = static_cast<int>(first) * 4; k < (static_cast<int>(last) + 1) * 4; ++k) {
    for (const ModelPart& part : scatter_model(static_cast<ScatterKind>(k / 4), k % 4)->parts) {
      for (const std::uint32_t index : part.levels.front()) {
        const ModelVertex& vertex = part.vertices[index];
        for (const float value : {vertex.position.x, vertex.position.y, vertex.position.z, vertex.uv.x, vertex.uv.y})
          hasher.add_number(value);
      }
      // An opaque texture has no holes, so its size does not matter, and it counts as 64 by 64 texels.
      if (const auto& image = part.material.textures[Material::color_map].image) {
        const std::size_t count = part.material.alpha == Material::Alpha::opaque ? 4096 : image->texels.size();
        for (const Texel& texel : std::span(image->texels).first(count)) hasher.add_bits(texel.a);
      }
    }
  }
  return hasher.value();
}

// Every compiler must give the same models.
TEST(ScatterModels, GivesOneGroundToSensors) {
  EXPECT_EQ(hash_of_models(ScatterKind::rock, ScatterKind::bush), 13931042439249237310U);
  EXPECT_EQ(hash_of_models(ScatterKind::palm, ScatterKind::spruce), 16804537189049119148U);
}

TEST(ScatterModels, EachLevelOfAPlantIsCheaperAndKeepsItsHeight) {
  for (int k = 4; k < 4 * built_in_scatter_kinds; ++k) {
    SCOPED_TRACE(testing::Message() << scatter_kind_names.at(k / 4) << " " << k % 4);
    const Model& plant = *scatter_model(static_cast<ScatterKind>(k / 4), k % 4);
    EXPECT_NEAR(plant.high.z, 1.0, 0.15);
    for (int level = 1; level < scatter_levels; ++level) {
      EXPECT_LE(plant.triangles(level), 0.55 * static_cast<double>(plant.triangles(level - 1)));
      float top = 0.0F;
      for (const ModelPart& part : plant.parts) {
        for (const std::uint32_t index : part.levels[level]) top = std::max(top, part.vertices[index].position.z);
      }
      EXPECT_GT(top, plant.high.z - 0.15);
    }
  }
}

TEST(ScatterModels, ARocksCoarserLevelsAreMostlyWithinTheirErrors) {
  for (int variant = 0; variant < scatter_variants; ++variant) {
    const Model& rock = *scatter_model(ScatterKind::rock, variant);
    const ModelPart& part = rock.parts.front();
    for (int level = 1; level < scatter_levels; ++level) {
      const std::vector<std::uint32_t>& indices = part.levels[level];
      std::vector<double> gaps;
      for (const std::uint32_t fine : part.levels.front()) {
        double& gap = gaps.emplace_back(HUGE_VAL);
        for (std::size_t k = 0; k < indices.size(); k += 3) {
          const auto corner = [&](int which) { return glm::dvec3(part.vertices[indices[k + which]].position); };
          gap = std::min(gap, Triangle{corner(0), corner(1), corner(2)}.gap(part.vertices[fine].position).distance);
        }
      }
      std::ranges::sort(gaps);
      EXPECT_LT(gaps[gaps.size() * 9 / 10], rock.errors[level]) << "level " << level;
    }
  }
}

TEST(ScatterModels, StayWithinTheRadiusAndTheHeightThatSearchesAssume) {
  std::string keys = "size = 1000\nsurface = [{ type = 'grass', color = '#808080' }]\n";
  for (int kind = 0; kind < built_in_scatter_kinds; ++kind)
    keys += "[[body.scatter]]\non = 'grass'\nspacing = 10\nkind = '" + std::string(scatter_kind_names.at(kind)) + "'\n";
  const Ground ground = body_from(keys).ground;
  std::array<double, built_in_scatter_kinds> widest{};
  for (const ScatterInstance& instance : scatter_around(ground, {}, 150)) {
    const PlacedInstance placed(ground.shape(), instance);
    const glm::mat3 body_from_model = glm::inverse(placed.model_from_body);
    for (const ModelPart& part : placed.model->parts) {
      for (const std::uint32_t index : part.levels.front()) {
        const glm::vec3 offset = body_from_model * part.vertices[index].position;
        double& share = widest.at(static_cast<int>(instance.kind));
        share = std::max(share, glm::length(glm::vec2(offset)) / instance.drawn_radius());
        ASSERT_LT(std::abs(offset.z), 1.15 * instance.size());
      }
    }
  }
  for (std::size_t kind = 0; kind < widest.size(); ++kind)
    EXPECT_TRUE(widest.at(kind) > 0.85 && widest.at(kind) < 0.98)
        << scatter_kind_names.at(kind) << " " << widest.at(kind);
}

}  // namespace
}  // namespace stillpoint::engine::test
