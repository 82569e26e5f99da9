#include "ground/mesh/patch.h"

#include <algorithm>

#include <gtest/gtest.h>

#include "support/full_run.h"
#include "support/pyramids.h"

namespace stillpoint::engine::test {
namespace {

/// Calls `check(ground, cell)` for cells of every level: at random places, and at the preset's viewpoints.
template <class Check>
void for_sample_cells(const Check& check) {
  Random random(1);
  for (const std::string_view name : sample_names) {
    const Ground ground = sample_body(name).ground;
    const Shape& shape = ground.shape();
    for (int level = 0; level <= finest_level(shape); ++level) {
      SCOPED_TRACE(std::string(name) + ", level " + std::to_string(level));
      for (int k = 0; k < case_count(1, 3); ++k)
        check(ground, shape.cell(shape.site(random_coordinates(shape, random)), level));
      if (name == "every kind") continue;
      check(ground, shape.cell(shape.site(open_world(std::string(name)).viewpoints.front().place.where), level));
    }
  }
  for (const std::string& keys :
       {rich_real_keys(), real_keys("", ", detail = 0", ""), cliff_keys(false), cliff_keys(true)}) {
    const Ground real = body_from(keys).ground;
    for (int level = 0; level <= finest_level(real.shape()); ++level) {
      SCOPED_TRACE(keys + ", level " + std::to_string(level));
      for (int k = 0; k < case_count(1, 2); ++k) {
        const Shape& shape = real.shape();
        check(real,
              shape.cell(shape.site(shape.flat() ? random_coordinates(shape, random) : SamplePyramid::place(random)),
                         level));
      }
    }
  }
}

struct Probes {
  Probes(const Ground& ground, const Cell& cell) {
    Random random(cell.id());
    std::vector<Site> sites;
    for (glm::dvec2& at : across) {
      at.x = random.between(0, 1);
      at.y = random.between(0, 1);
      sites.push_back(ground.shape().site(cell.face, cell.face_point(at.x, at.y)));
    }
    Sampler(ground).heights(sites, heights);
  }

  std::vector<glm::dvec2> across = std::vector<glm::dvec2>(4000);
  std::vector<double> heights = std::vector<double>(4000);
};

TEST(Patch, BoundsHoldAllTheGroundAndTheMarginAllBetweenTheTexels) {
  for_sample_cells([](const Ground& ground, const Cell& cell) {
    const PatchMesh mesh = build_patch_mesh(ground, cell);
    const PatchTile tile = build_patch_tile(ground, mesh);
    Grid grid;
    Sampler(ground).sample(cell, tile_steps, terrain::Wanted::heights_and_surface, grid);
    const Probes probes(ground, cell);
    for (std::size_t k = 0; k < probes.heights.size(); ++k) {
      const glm::dvec2 at = probes.across[k];
      const Range& bounds = tile.bounds[static_cast<int>(at.x * 2) + 2 * static_cast<int>(at.y * 2)];
      ASSERT_GE(probes.heights[k], bounds.low);
      ASSERT_LE(probes.heights[k], bounds.high);
      const glm::ivec2 texel(at * double{tile_steps} + 1.0);
      const double* corner = &grid.height[texel.y * grid.columns + texel.x];
      const auto [low, high] = std::minmax({corner[0], corner[1], corner[grid.columns], corner[grid.columns + 1]});
      ASSERT_LE(std::max(low - probes.heights[k], probes.heights[k] - high), mesh.margin);
    }
  });
}

TEST(Patch, TheMeshIsWithinItsStatedErrorOfTheExactGround) {
  for_sample_cells([](const Ground& ground, const Cell& cell) {
    const PatchMesh mesh = build_patch_mesh(ground, cell);
    const PatchTile tile = build_patch_tile(ground, mesh);
    const double spacing = ground.shape().cell_width(cell.level) / mesh_steps;
    const Probes probes(ground, cell);
    int beyond_error = 0;
    int beyond_vertical = 0;
    for (std::size_t k = 0; k < probes.heights.size(); ++k) {
      const glm::ivec2 quad(probes.across[k] * double{mesh_steps});
      glm::dvec2 within = probes.across[k] * double{mesh_steps} - glm::dvec2(quad);
      const bool rises = diagonal_rises(quad.x, quad.y);
      if (!rises) within.x = 1 - within.x;
      const auto at = [&](int i, int j) -> double {
        return mesh.heights[(quad.y + j) * mesh_side + quad.x + (rises ? i : 1 - i)];
      };
      const glm::dvec2 rise = within.x > within.y ? glm::dvec2(at(1, 0) - at(0, 0), at(1, 1) - at(1, 0))
                                                  : glm::dvec2(at(1, 1) - at(0, 1), at(0, 1) - at(0, 0));
      const double miss = std::abs(at(0, 0) + glm::dot(rise, within) - probes.heights[k]) - 0.001;
      beyond_error += static_cast<int>(miss / glm::length(glm::dvec3(rise / spacing, 1)) > tile.error);
      beyond_vertical += static_cast<int>(miss > 2 * tile.vertical_error);
    }
    EXPECT_LE(beyond_error, 200);
    EXPECT_LE(beyond_vertical, 40);
  });
}

TEST(Patch, CoarseGridsStayCloseToThePlainSum) {
  for_sample_cells([](const Ground& ground, const Cell& cell) {
    Sampler sampler(ground);
    Grid tiered;
    sampler.sample(cell, tile_steps, terrain::Wanted::heights, tiered);
    Grid plain = tiered;
    const double spacing = ground.shape().cell_width(cell.level) / tile_steps;
    sampler.sample(plain, spacing);
    double worst = 0.0;
    for (std::size_t k = 0; k < plain.height.size(); ++k)
      worst = std::max(worst, std::abs(plain.height[k] - tiered.height[k]));
    EXPECT_LT(worst, spacing);
  });
}

TEST(Patch, OctavesComeInAsPatchesGetFinerDownToCentimeters) {
  const Ground ground =
      body_from("radius = 6371000\nlayer = [{ wavelength = 0.04, amplitude = 0.01, octaves = 1 }]").ground;
  const auto roughest = [&](int level) {
    Grid grid;
    Sampler(ground).sample({2, level, 1, 1}, tile_steps, terrain::Wanted::heights, grid);
    return *std::max_element(grid.height.begin(), grid.height.end());
  };
  EXPECT_EQ(roughest(20), 0.0);
  EXPECT_GT(roughest(24), 0.005);
}

}  // namespace
}  // namespace stillpoint::engine::test
