// The water at a place: placed lakes, dry basins, pits, and the rays that meet water.

#include <set>

#include <gtest/gtest.h>

#include "ground/mesh/patch.h"
#include "ground/query/ray_cast.h"
#include "ground/scatter/scatter_search.h"
#include "ground/water/water_rays.h"
#include "support/errors.h"
#include "support/rivers.h"

namespace stillpoint::engine::test {
namespace {

/// A round island, 50 m high and with its coast 3.5 km from the middle. A `bowl` in its middle goes down to -30 m, and
/// is above sea level from about 400 m out.
std::string island(bool bowl) {
  return fmt::format(
      "size = 10000\nsea_level = 0\nscatter = [{{ kind = 'bush', on = ['sand', 'grass'] }}]\n"
      "layer = [{{ amplitude = 0, input = 'distance', curve = [[100, {}], [900, 50], [3000, 50], [4000, -50]] }}]\n",
      bowl ? -30 : 50);
}

Water water_at(const Ground& ground, double east, double north) {
  return ground.water(ground.shape().site({east, north}));
}

std::shared_ptr<const Edit> pit(const Ground& ground, double east, double radius) {
  return ground.accept({{{{east, 0}, -10.0}}, {.radius = radius, .falloff = 20}});
}

TEST(Water, TheSeaHasALevelAndADepth) {
  const Ground ground = body_from(island(true)).ground;
  EXPECT_EQ(water_at(ground, 4900, 0).kind, WaterKind::sea);
  EXPECT_NEAR(water_at(ground, 4900, 0).depth(), 50.0, 1e-9);
  EXPECT_EQ(water_at(ground, 0, 0).kind, WaterKind::sea);
  EXPECT_FALSE(water_at(ground, 2000, 0).is_wet());
  EXPECT_FALSE(ground.has_inland_water());
}

TEST(Water, APlacedLakeFillsItsHollow) {
  for (const char* area : {"at = [0, 0], radius = 1500", "outline = [[-1500, -1500], [1500, -1500], [0, 2800]]"}) {
    const Body body = body_from(island(true) + fmt::format("water = [{{ {}, level = 30 }}]", area));
    const Water water = water_at(body.ground, 0, 500);
    EXPECT_EQ(water.kind, WaterKind::lake);
    EXPECT_EQ(water.level, 30.0);
    EXPECT_FALSE(water_at(body.ground, 0, 900).is_wet());
    EXPECT_FALSE(water_at(body.ground, 3400, 0).is_wet()) << "the lake has spread to the island's outer slope";
    EXPECT_NEAR(body.altitude(Position{} + glm::dvec3(0, 500, 32)), 2.0, 1e-4);
    EXPECT_TRUE(scatter_around(body.ground, body.ground.shape().site({0, 550}), 50).empty());
    EXPECT_EQ(body.ground.surface(body.ground.shape().site({0, 550})).type, SurfaceType::soil);
    EXPECT_NE(body.ground.hash(), body_from(island(true)).ground.hash());
  }
  const Ground dry = body_from(island(true)).ground;
  EXPECT_FALSE(scatter_around(dry, dry.shape().site({0, 550}), 50).empty());
}

TEST(Water, ALakeMayLieAcrossAPoleOrTheAntimeridian) {
  for (const char* area : {"outline = [[89, 0], [89, 120], [89, -120]]", "outline = [[89.9, 0], [80, 170], [80, -170]]",
                           "at = [89.9, 0], radius = 1e5"}) {
    const Ground ground =
        body_from(
            fmt::format("radius = 6e6\nlayer = [{{ kind = 'flatten', at = [89.9, 180], radius = 50, height = -9 }}]\n"
                        "water = [{{ {}, level = -1 }}]",
                        area))
            .ground;
    EXPECT_EQ(ground.water(ground.shape().site({89.9, 180})).depth(), 8.0) << area;
  }
}

TEST(Water, ADryBasinHasPlantsAndNoSea) {
  const Ground ground = body_from(island(true) + "water = [{ at = [0, 0], radius = 1500, dry = true }]").ground;
  EXPECT_FALSE(water_at(ground, 0, 0).is_wet());
  EXPECT_TRUE(water_at(ground, 4900, 0).is_wet());
  EXPECT_FALSE(scatter_around(ground, ground.shape().site({0, 0}), 50).empty());
  EXPECT_FALSE(cast_at_water(ground, {{0, 0, 100}, {0, 0, -1}, 130}, 0.0));
  const PatchTile tile =
      build_patch_tile(ground, build_patch_mesh(ground, ground.shape().cell(ground.shape().site({0, 0}), 7)));
  ASSERT_TRUE(tile.has_shore);
  EXPECT_LT(std::ranges::max(tile.water_depths), 0.0F);
}

TEST(Water, TheGroundHashHasEachAreasOutlineAndWhetherItIsDry) {
  std::set<std::uint64_t> hashes;
  for (const char* keys : {"2800]], level = 0", "2801]], level = 0", "2800]], dry = true"}) {
    hashes.insert(
        body_from(island(true) + fmt::format("water = [{{ outline = [[-1500, -1500], [1500, -1500], [0, {} }}]", keys))
            .ground.hash());
  }
  EXPECT_EQ(hashes.size(), 3U);
}

TEST(Water, AnAreaWhoseWaterWouldStandAsAWallIsRefused) {
  const auto error_for = [](const std::string& keys) {
    return error_of([&] { body_from(island(true) + "water = [{ " + keys + " }]"); });
  };
  EXPECT_THAT(error_for("at = [0, 0], radius = 1500, level = 60"),
              AllOf(HasSubstr("would spill"), HasSubstr("at 49.99 m")));
  EXPECT_THAT(error_for("at = [0, 0], radius = 200, dry = true"), HasSubstr("stand as a wall"));
  EXPECT_THAT(error_for("at = [0, 0], radius = 1500"), HasSubstr("level"));
  EXPECT_THAT(error_for("at = [0, 0], radius = 1500, level = 3, dry = true"), HasSubstr("keep one"));
  EXPECT_THAT(error_for("outline = [[0, 0], [9, 9], [9, 0], [0, 9]], level = 3"), HasSubstr("crosses itself"));
  EXPECT_THAT(error_for("outline = [[0, 0], [1, 1]], level = 3"), HasSubstr("outline"));
}

TEST(Water, APitStaysDryUntilItIsJoinedToTheSea) {
  Ground ground = body_from(island(false)).ground;
  ground = ground.with(pit(ground, 3000, 100));
  ground = ground.with(pit(ground, 3200, 100));
  EXPECT_EQ(water_at(ground, 3000, 0).ground, -10.0);
  EXPECT_FALSE(water_at(ground, 3000, 0).is_wet());

  const std::shared_ptr<const Edit> canal =
      ground.accept({{{{3300, 0}, -5.0}, {{3700, 0}, -5.0}}, {.radius = 5, .falloff = 5}});
  const Ground joined = ground.with(canal);
  EXPECT_EQ(water_at(joined, 3000, 0).kind, WaterKind::sea);
  EXPECT_FALSE(water_at(joined.without(canal), 3000, 0).is_wet());
  // A view must rebuild the first pit, although the canal does not reach it.
  EXPECT_TRUE(joined.differences(ground).meets({{2950, 0, 0}, 1.0}));
  EXPECT_TRUE(ground.differences(joined).meets({{2950, 0, 0}, 1.0}));
}

TEST(Water, APadThatIsDugInARiverIsALevelPondWithNoWallOfWater) {
  const Shape& shape = terra().shape();
  Random random(3);
  int full = 0;
  for (int round = 0; round < 30; ++round) {
    const Site middle = random_river(terra(), random);
    const double floor = terra().water(middle).level - random.between(0, 12);
    const Ground dug =
        terra().with(terra().accept({{{shape.coordinates(middle), floor}}, {.radius = 30, .falloff = 25}}));
    const Water pond = dug.water(middle);
    full += pond.kind == WaterKind::lake ? 1 : 0;
    EXPECT_LE(pond.surface(), terra().water(middle).level + 0.01);
    for (int k = 0; k < 100; ++k) {
      EXPECT_NEAR(dug.water(site_near(shape, middle, random.between(0, 29.9), random)).surface(), pond.surface(), 1e-9);
      const Site outside = site_near(shape, middle, 55.01, random);
      const Site inside = shape.moved(outside, (middle.at - outside.at) * 4e-4);
      EXPECT_NEAR(dug.water(inside).surface(), terra().water(outside).surface(), 0.1);
    }
  }
  EXPECT_GT(full, 15) << "only a pad in a steep stream is above its own outlet";
}

TEST(Water, APondSpreadsToThePadsThatItIsJoinedTo) {
  const Shape& shape = terra().shape();
  const Coordinates river{44.152782, -136.055504};
  const double floor = terra().water(shape.site(river)).level - 5.0;
  int dry = 0;
  for (int heading = 0; heading < 360; heading += 30) {
    const auto away = [&](double meters) {
      return shape.moved(shape.site(river), shape.body_from_local(river) * local_direction(heading, 0) * meters);
    };
    const auto with_pad = [&](const Ground& ground, double meters) {
      return ground.with(ground.accept({{{shape.coordinates(away(meters)), floor}}, {.radius = 60, .falloff = 10}}));
    };
    const Ground apart = with_pad(terra(), 160);
    // In some directions the farther pad meets a stream of its own.
    if (apart.water(away(200)).is_wet()) continue;
    ++dry;
    const Ground joined = with_pad(apart, 60);
    EXPECT_EQ(joined.water(away(200)).kind, WaterKind::lake);
    EXPECT_TRUE(joined.differences(apart).meets({shape.point({away(200), 0.0}), 1.0}));
    EXPECT_TRUE(apart.differences(joined).meets({shape.point({away(200), 0.0}), 1.0}));
  }
  EXPECT_GT(dry, 2);
}

TEST(Water, InADryBasinTheListedRiversEndWhereTheWaterDoes) {
  const Ground ground =
      body_from(
          "size = 1e5\nsea_level = 0\nwater = [{ at = [0, 0], radius = 30000, dry = true }]\n"
          "layer = [{ amplitude = 0, offset = -200, input = { distance = 0.02 } }, { kind = 'drainage' }]")
          .ground;
  int below_sea = 0;
  for (const RiverLine& river : rivers_in(ground, Region::square(ground.shape(), {0, 0}, 3e4), 0.0)) {
    const Location& end = river.points.back();
    EXPECT_NEAR(end.height, ground.water(end.site).level, 0.01);
    below_sea += end.height < -0.1 ? 1 : 0;
  }
  EXPECT_GT(below_sea, 5);
}

TEST(Water, RaysStopAtRiversAndLakes) {
  const Ground& ground = terra();
  const Shape& shape = ground.shape();
  Random random(1);
  int hits = 0;
  for (int round = 0; round < 400; ++round) {
    const Site target = random_river(ground, random);
    const glm::dvec3 aim = shape.point({target, ground.water(target).level});
    const glm::dvec3 back = shape.body_from_local(shape.coordinates(target)) *
                            local_direction(random.between(0, 360), random.between(5, 90));
    const double distance = random.between(1, 300);
    Ray ray{aim + back * distance, -back};
    std::optional<GroundHit> on_ground;
    cast_rays(ground, {&ray, 1}, {&on_ground, 1});
    ray.range = on_ground.value().distance;
    const std::optional<WaterHit> hit = cast_at_water(ground, ray, 0.0);
    if (ray.range < distance) continue;
    ASSERT_TRUE(hit) << round;
    EXPECT_NEAR(hit.value().distance, distance, 1e-3) << round;
    ++hits;
    ray.range = distance - 0.01;
    EXPECT_FALSE(cast_at_water(ground, ray, 0.0));
    EXPECT_FALSE(cast_at_water(ground, {aim - shape.up(target) * 0.01, -shape.up(target), 0.01}, 0.0))
        << "from under water";
    EXPECT_NEAR(cast_at_water(ground, {aim + shape.up(target) * 5.0, -shape.up(target), 5.0}, 0.25).value().distance,
                4.75, 1e-3);
  }
  EXPECT_GT(hits, 250);
}

TEST(Water, ARayThatSkimsALargeLakeMeetsIt) {
  const Ground ground =
      body_from(
          "radius = 6e6\nlayer = [{ kind = 'flatten', at = [0, 0], radius = 2e5, falloff = 1000, height = -500 }]\n"
          "water = [{ at = [0, 0], radius = 3e5, level = -1 }]")
          .ground;
  // From 2 m above the water, the horizon dips by 0.8 mrad, and this ray would come out again far above the bed.
  const std::optional<WaterHit> hit =
      cast_at_water(ground, {{6e6 + 1, 0, 0}, glm::normalize(glm::dvec3(-0.002, 1, 0))}, 0.0);
  EXPECT_NEAR(hit.value().distance, 1045.5, 1.0);
}

}  // namespace
}  // namespace stillpoint::engine::test
