#include "ground/models/scatter_models.h"

#include <gtest/gtest.h>

#include "ground/scatter/scatter_search.h"
#include "support/worlds.h"
#include "world/query/scatter_cells.h"

namespace stillpoint::engine::test {
namespace {

// Rays meet these triangles and their holes, so every compiler must give the same.
TEST(ScatterModels, GivesOneGroundToSensors) {
  Hasher hasher;
  for (int k = 0; k < 4 * scatter_variants; ++k) {
    for (const ModelPart& part : scatter_model(static_cast<ScatterKind>(k / 4), k % 4)->parts) {
      for (const std::uint32_t index : part.levels.front()) {
        const ModelVertex& vertex = part.vertices[index];
        for (const float value : {vertex.position.x, vertex.position.y, vertex.position.z, vertex.uv.x, vertex.uv.y})
          hasher.add_number(value);
      }
      if (const auto& image = part.material.textures[Material::color_map].image) {
        for (const Texel& texel : image->texels) hasher.add_bits(texel.a);
      }
    }
  }
  EXPECT_EQ(hasher.value(), 13931042439249237310U);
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
  const Ground ground = body_from(R"(size = 1000
surface = [{ type = "grass", color = "#808080" }]
scatter = [{ kind = "rock", on = "grass" }, { kind = "conifer", on = "grass" }, { kind = "broadleaf", on = "grass" },
           { kind = "bush", on = "grass" }])")
                            .ground;
  std::array<double, 4> widest{};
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
  for (const double share : widest) EXPECT_TRUE(share > 0.85 && share < 0.98) << share;
}

}  // namespace
}  // namespace stillpoint::engine::test
