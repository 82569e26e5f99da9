// Height tiles, their cache, and the rays that walk them.

#include <algorithm>

#include <gtest/gtest.h>

#include "ground/query/height_tiles.h"
#include "ground/query/ray_cast.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {
namespace {

using Hits = std::vector<std::optional<GroundHit>>;

Hits hits_of(const Ground& ground, const std::vector<Ray>& rays) {
  Hits hits(rays.size());
  cast_rays(ground, rays, hits);
  return hits;
}

/// Returns rays in random directions from one point, from 30 degrees down to 5 up.
std::vector<Ray> fan_from(const Body& body, const Coordinates& where, double altitude, int count, const Ray& kind) {
  Random random(4);
  std::vector<Ray> rays(count, kind);
  for (Ray& ray : rays) {
    ray.origin = body.place(where, altitude, Above::ground).position - Position{};
    const double azimuth = random.between(0, 360);
    ray.direction = body.ground.shape().body_from_local(where) * local_direction(azimuth, random.between(-30, 5));
  }
  return rays;
}

TEST(HeightTiles, ANodeAloneHasTheBitsOfItsTileAndBoundsTheGround) {
  Random random(1);
  for (const std::string_view name : sample_names) {
    const Ground ground = sample_body(name).ground;
    const Shape& shape = ground.shape();
    HeightTiles tiles(ground, 1);
    for (int level = 0; shape.cell_width(level) > 0.3; ++level) {
      const Cell cell = shape.cell(shape.site(random_coordinates(shape, random)), level);
      const HeightNode whole = tiles.node(cell, 2, 1, 1);
      const HeightNode& alone = tiles.make_node(cell, 2, 1);
      ASSERT_EQ(std::tie(whole.base, whole.slope, whole.margin, whole.likely_margin, whole.error, whole.residuals),
                std::tie(alone.base, alone.slope, alone.margin, alone.likely_margin, alone.error, alone.residuals));
      for (int k = 0; k < 16; ++k) {
        const glm::ivec2 quad(k % 4, k / 4);
        const double exact =
            ground.height(shape.site(cell.face, cell.face_point((8.5 + quad.x) / 16, (4.5 + quad.y) / 16)));
        EXPECT_NEAR((whole.height(quad.x, quad.y) + whole.height(quad.x + 1, quad.y + 1)) / 2, exact,
                    whole.margin + 1e-3)
            << name << " " << level;
      }
    }
  }
}

TEST(TolerantRays, EndWithinTheirToleranceOfTheGroundAndAgreeWithExactOnes) {
  // The first place of each globe is at a corner of its cube, and the second is on an edge.
  std::vector<Body> bodies{body_from("radius = 150\nlayer = [{ wavelength = 60, amplitude = 10 }]"),
                           body_from("shape = 'wgs84'\nlayer = [{ wavelength = 600, amplitude = 50 }]")};
  for (const std::string_view name : sample_names) bodies.push_back(sample_body(name));
  for (const Body& body : bodies) {
    const Shape& shape = body.ground.shape();
    for (const auto& [where, altitude] :
         {std::pair(Coordinates{35.26439, 45}, 2.0), {{0, 45}, 40.0}, {{-71, 12}, 3000.0}}) {
      SCOPED_TRACE(testing::Message() << body.name << " " << shape.radius() << " " << altitude);
      const std::vector<Ray> exact = fan_from(body, where, altitude, 200, {.range = 100 * altitude});
      const std::vector<Ray> rays =
          fan_from(body, where, altitude, 200, {.range = 100 * altitude, .tolerance = 0.02, .spread = 0.001});
      const Hits truth = hits_of(body.ground, exact);
      const Hits hits = hits_of(body.ground, rays);
      int off = 0;
      int tilted = 0;
      for (std::size_t k = 0; k < rays.size(); ++k) {
        off += hits[k].has_value() == truth[k].has_value() ? 0 : 1;
        if (!hits[k] || !truth[k]) continue;
        const Location point = shape.locate(rays[k].at(hits[k]->distance));
        const double error =
            std::abs(point.height - body.ground.height(point.site)) * glm::dot(hits[k]->normal, shape.up(point.site));
        off += error <= rays[k].tolerance_at(hits[k]->distance) ? 0 : 1;
        EXPECT_LT(error, 3 * rays[k].tolerance_at(hits[k]->distance));
        tilted += glm::dot(hits[k]->normal, truth[k]->normal) > 0.9 ? 0 : 1;
      }
      EXPECT_LE(off, 3);
      EXPECT_LE(tilted, 35);
    }
  }
}

TEST(TolerantRays, HaveTheNormalOfASmoothSlopeOnEveryFace) {
  const Ground ground =
      body_from("radius = 50000\nlayer = [{ wavelength = 2000, amplitude = 400, octaves = 1 }]").ground;
  for (const Site& site : spread_sites(ground.shape(), 3)) {
    const Ray ray{ground.shape().point({site, 2000}), -ground.shape().up(site), HUGE_VAL, 0.001};
    EXPECT_LT(glm::distance(hits_of(ground, {ray})[0].value().normal, ground.normal(site, 0.1)), 0.01);
  }
}

TEST(TolerantRays, MeetAWallThatIsFarThinnerThanTheirTolerance) {
  const Ground ground = body_from(
                            "size = 4e4\nlayer = [{ kind = 'flatten', path = [[1000, -50], [1000, 50]], width = 0.02, "
                            "falloff = 0, height = 3 }]")
                            .ground;
  for (const double north : {-31.7, 0.0, 12.3}) {
    EXPECT_NEAR(hits_of(ground, {{{0, north, 2}, {1, 0, 0}, HUGE_VAL, 0.0, 0.0005}})[0].value().distance, 1000, 0.05);
    EXPECT_FALSE(hits_of(ground, {{{0, north, 3.1}, {1, 0, 0}, HUGE_VAL, 0.0, 0.0005}})[0]);
  }
}

TEST(ExactRays, OnACliffEndOnTheRayAndReportTheHeightOfTheirCoordinates) {
  const Body body = body_from(R"(radius = 500000
layer = [{ name = "f", field = true, wavelength = 100, octaves = 4 },
         { wavelength = 1000, amplitude = 1, offset = 40, mask = { of = "f", from = 0.2, to = 0.2001 } }])");
  const Shape& shape = body.ground.shape();
  int on_cliffs = 0;
  for (const double lon : {0.01, 0.02, 0.03, 0.04}) {
    const std::vector<Ray> rays = fan_from(body, {0.3, lon}, 15, 300, {});
    const Hits hits = hits_of(body.ground, rays);
    for (std::size_t k = 0; k < rays.size(); ++k) {
      if (!hits[k]) continue;
      const auto [where, height] = coordinates_of(body.ground, *hits[k]);
      EXPECT_NEAR(height, body.ground.height(shape.site(where)), 1e-3);
      EXPECT_LT(glm::distance(hits[k]->point(shape, rays[k]), rays[k].at(hits[k]->distance)), 1e-3);
      EXPECT_LT(glm::distance(shape.site(where).at, shape.locate(rays[k].at(hits[k]->distance)).site.at), 1e-3);
      if (!hits[k]->on_cliff) continue;
      ++on_cliffs;
      EXPECT_LT(glm::dot(hits[k]->normal, shape.up(hits[k]->location.site)), 0.05);
    }
  }
  EXPECT_GT(on_cliffs, 100);
}

TEST(QueryCache, SavesExactRaysManyOfTheirHeightsAndKeepsToItsBudget) {
  const Body body = preset_body("earthlike");
  std::vector<Ray> rays = fan_from(body, {42.56601, -60.49091}, 2, 6000, {.range = 20});
  Hits hits(rays.size());
  const std::size_t alone =
      cast_rays(preset_body("earthlike").ground, std::span(rays).first(40), std::span(hits).first(40));
  for (int round = 0; round < 2; ++round) hits_of(body.ground, rays);
  EXPECT_LT(cast_rays(body.ground, std::span(rays).first(40), std::span(hits).first(40)), alone * 2 / 3);

  body.ground.cache().set_budget(200000);
  for (Ray& ray : rays) ray.tolerance = 0.01;
  hits_of(body.ground, rays);
  EXPECT_LE(body.ground.cache().bytes(), 200000U);
  EXPECT_GT(body.ground.cache().bytes(), 100000U);
}

TEST(QueryCache, CarriesATileOverToTheNextGroundUnlessAnEditTouchesIt) {
  const Ground before = body_from("size = 4096\nlayer = [{ wavelength = 100, amplitude = 5 }]").ground;
  const Ground after = before.with(before.accept({{{{1000, 1000}, 50.0}}, {.radius = 10}}));
  const Cell touched = before.shape().cell({{1000, 1000, 0}}, 6);
  const Cell untouched = before.shape().cell({{1000, 700, 0}}, 6);
  HeightTiles old_tiles(before, 1);
  HeightTiles new_tiles(after, 1);
  ASSERT_NE(old_tiles.find(touched, 1), nullptr);
  const HeightTile* const kept = old_tiles.find(untouched, 1);
  EXPECT_EQ(new_tiles.find(untouched, 0), kept);
  EXPECT_EQ(new_tiles.find(touched, 0), nullptr);
  ASSERT_NE(new_tiles.find(touched, 1), nullptr);
  EXPECT_EQ(HeightTiles(before, 1).find(touched, 0), nullptr);
}

}  // namespace
}  // namespace stillpoint::engine::test
