// The ground has no steps, seams or poles.

#include <algorithm>

#include <gtest/gtest.h>

#include "ground/mesh/patch.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {
namespace {

/// Returns the changes of height along a straight walk that is centered on `middle`.
std::vector<double> rises(const Ground& ground, const Coordinates& middle, double heading, double step, int count) {
  const Shape& shape = ground.shape();
  const glm::dvec3 direction = shape.body_from_local(middle) * local_direction(heading, 0);
  std::vector<Site> sites(count + 1);
  for (int k = 0; k <= count; ++k) sites[k] = shape.moved(shape.site(middle), direction * (step * (k - 0.5 * count)));
  std::vector<double> heights(sites.size());
  Sampler(ground).heights(sites, heights);
  for (int k = 0; k < count; ++k) heights[k] = heights[k + 1] - heights[k];
  heights.pop_back();
  return heights;
}

double largest(const std::vector<double>& values) {
  double most = 0.0;
  for (const double value : values) most = std::isfinite(value) ? std::max(most, std::abs(value)) : HUGE_VAL;
  return most;
}

TEST(Continuity, MillimeterStepsShowNoPlateauAndNoJump) {
  const std::string large = "wavelength = 524288, amplitude = 3000, octaves = ";
  for (const std::string& keys : {
           "radius = 6371000\nlayer = [{ kind = 'ridged', " + large + "24 }]",
           "radius = 6371000\nlayer = [{ " + large + "1 }]",
           "radius = 6371000\nlayer = [{ " + large + "1, warp = { wavelength = 3e6, amplitude = 8e5 } }]",
           "radius = 1e8\nlayer = [{ " + large + "1 }]",
           "radius = 1e8\nlayer = [{ " + large + "24 }]",
       }) {
    const std::vector<double> steps = rises(body_from(keys).ground, {37.123, -122.456}, 63, 0.001, 10000);
    EXPECT_EQ(std::count(steps.begin(), steps.end(), 0.0), 0) << keys;
    std::vector<double> bends(steps.size() - 1);
    for (std::size_t k = 0; k < bends.size(); ++k) bends[k] = steps[k + 1] - steps[k];
    // The finest of 24 octaves bends by a few units of a position from one step to the next.
    EXPECT_LT(largest(bends), keys.ends_with("24 }]") ? 1e-4 : 0.1 * largest(steps)) << keys;
    EXPECT_LT(largest(steps), 0.0002) << keys;
  }
}

TEST(Continuity, ThePresetsHaveNoJumps) {
  Random random(1);
  for (const std::string_view name : sample_names) {
    const Ground ground = sample_body(name).ground;
    for (int walk = 0; walk < 20; ++walk) {
      EXPECT_LT(largest(rises(ground, random_coordinates(ground.shape(), random), 10, 0.001, 10000)), 0.01) << name;
    }
  }
}

TEST(Continuity, ErosionLeavesNoSheerSteps) {
  const Body body = body_from(R"(radius = 6371000
    layer = [{ name = "m", wavelength = 29000, amplitude = 2700, octaves = 2, gain = 0.65 },
             { kind = "erosion", wavelength = 6600, amplitude = 540, octaves = 8, onset = 0.17, relief = { m = 0.0003 } }])");
  EXPECT_LT(largest(rises(body.ground, {10, 2}, 90, 1.0, 500000)), 7.0);
}

TEST(Continuity, APoleHasOneHeightAndTheAntimeridianNoSeam) {
  for (const std::string_view name : {"earthlike", "moon", "desert", "every kind"}) {
    const Ground ground = sample_body(name).ground;
    const auto height = [&](double lat, double lon) { return ground.height(ground.shape().site({lat, lon})); };
    for (int lon = -360; lon <= 360; lon += 17) {
      ASSERT_EQ(height(90, lon), height(90, 0));
      ASSERT_EQ(height(-90, lon), height(-90, 0));
      ASSERT_EQ(height(lon / 4.0, 180), height(lon / 4.0, -180));
    }
    for (const Coordinates& middle : {Coordinates{90, 0}, {-90, 45}, {12, 180}}) {
      EXPECT_LT(largest(rises(ground, middle, 70, 0.001, 2000)), 0.01) << name;
      const auto normal = [&](double meters) {
        const Shape& shape = ground.shape();
        return ground.normal(shape.moved(shape.site(middle), shape.body_from_local(middle)[0] * meters), 0.05);
      };
      EXPECT_GT(glm::dot(normal(-1e-4), normal(1e-4)), 0.99) << name;
    }
  }
}

/// The vertices along an edge, with the tile's color and tilt at each, in an order that both sides agree on.
std::vector<std::pair<Position, glm::vec4>> rim(const Ground& ground, const Cell& cell, Edge edge) {
  const PatchMesh mesh = build_patch_mesh(ground, cell);
  const Shading shading = build_patch_tile(ground, mesh).shading;
  std::vector<std::pair<Position, glm::vec4>> points;
  for (int k = 0; k <= mesh_steps; ++k) {
    const glm::ivec2 at =
        std::array<glm::ivec2, 4>{{{k, 0}, {mesh_steps, k}, {k, mesh_steps}, {0, k}}}[static_cast<int>(edge)];
    const int texel = (at.y * tile_side + at.x) * (tile_steps / mesh_steps);
    points.emplace_back(mesh.vertices[at.y * mesh_side + at.x],
                        glm::vec4(glm::vec3(shading.tilt[texel]), shading.color[texel].g));
  }
  std::sort(points.begin(), points.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
  return points;
}

TEST(Continuity, BothFacesOfEveryCubeEdgeAndCornerAgreeInHeightAndShading) {
  const Ground ground = preset_body("desert").ground;
  for (const int level : {0, 11, 21}) {
    const int last = (1 << level) - 1;
    for (int side = 0; side < 24; ++side) {
      // At a corner, and a third of the way along.
      for (const int along : {0, last / 3}) {
        const Edge edge = all_edges[side % 4];
        const Cell cell = std::array<Cell, 4>{{{side / 4, level, along, 0},
                                               {side / 4, level, last, along},
                                               {side / 4, level, last - along, last},
                                               {side / 4, level, 0, last - along}}}[side % 4];
        const Cell other = cube_neighbor(cell, edge);
        const Edge back =
            *std::find_if(all_edges.begin(), all_edges.end(), [&](Edge e) { return cube_neighbor(other, e) == cell; });
        const auto ours = rim(ground, cell, edge);
        const auto theirs = rim(ground, other, back);
        double across = 0.0;
        double lengthwise = 0.0;
        for (int k = 0; k <= mesh_steps; ++k) {
          ASSERT_EQ(ours[k].first, theirs[k].first);
          across += glm::distance(ours[k].second, theirs[k].second) / mesh_side;
          lengthwise += glm::distance(ours[k].second, ours[std::max(k - 1, 0)].second) / mesh_steps;
        }
        EXPECT_LT(across, 0.6 * lengthwise + 0.5) << level << " " << side;
      }
    }
  }
}

}  // namespace
}  // namespace stillpoint::engine::test
