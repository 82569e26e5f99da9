// Water through the public C++ and C APIs.

#include <cmath>

#include <gtest/gtest.h>

#include "stillpoint/site.h"
#include "stillpoint/stillpoint.h"
#include "stillpoint/view.h"

namespace stillpoint {
namespace {

constexpr Coordinates in_river{44.152782, -136.055504};
constexpr Coordinates on_bank{44.153219, -136.055108};

TEST(PublicWater, QueriesRaysAndAltitudesAgree) {
  const World world = World::open("terra");
  const Ground ground = world.ground();
  const Water water = ground.water(in_river);
  ASSERT_EQ(water.kind, WaterKind::river);
  EXPECT_EQ(water.depth, water.level - ground.height(in_river));
  const Vec3 east = ground.rotation(in_river) * Vec3{1, 0, 0};
  EXPECT_NEAR(water.flow.x * east.x + water.flow.y * east.y + water.flow.z * east.z, water.flow_east, 1e-6);
  EXPECT_GT(std::hypot(water.flow_east, water.flow_north), 0.1);
  EXPECT_FALSE(ground.water(on_bank));
  EXPECT_TRUE(std::isnan(ground.water(on_bank).level));

  const Position above = ground.position(in_river, 10);
  EXPECT_NEAR(ground.locate(above).height, water.level + 10, 1e-4);
  const Vec3 down = ground.rotation(in_river) * Vec3{0, 0, -1};
  EXPECT_NEAR(ground.cast({above, down}).distance, 10 + water.depth, 2e-3);
  EXPECT_TRUE(ground.cast({.origin = above, .direction = down, .sea = true}).sea);
  const Hit hit = world.cast({.origin = above, .direction = down, .sea = true});
  EXPECT_EQ(hit.what, Hit::What::sea);
  EXPECT_NEAR(hit.distance, 10, 1e-3);
  EXPECT_NEAR(world.cast({.origin = above, .direction = down, .radius = 0.5, .sea = true}).distance, 9.5, 1e-3);
}

TEST(PublicWater, AViewsTilesHaveItsDepthAndCurrent) {
  const Ground ground = Ground::open("terra");
  View view(ground);
  const ViewFrame& frame =
      view.settle({ground.position(in_river, 2), ground.rotation(in_river, {.pitch = -90}), 20, 64, 64});
  const TileData tile = view.tile(frame.draws.front().tile.tile);
  ASSERT_EQ(tile.water_depths.size(), std::size_t{patch_texels} * patch_texels);
  ASSERT_EQ(tile.water_flows.size(), 4 * tile.water_depths.size());
  const Water water = ground.water(in_river);
  float nearest_depth = HUGE_VALF;
  double nearest_speed = HUGE_VAL;
  for (std::size_t k = 0; k < tile.water_depths.size(); ++k) {
    nearest_depth = std::min(nearest_depth, std::abs(tile.water_depths[k] - static_cast<float>(water.depth)));
    const double speed = std::hypot(tile.water_flows[4 * k], tile.water_flows[4 * k + 1], tile.water_flows[4 * k + 2]);
    nearest_speed = std::min(nearest_speed, std::abs(speed - std::hypot(water.flow_east, water.flow_north)));
  }
  EXPECT_LT(nearest_depth, 0.02F);
  EXPECT_LT(nearest_speed, 0.05);
}

TEST(PublicWater, CGivesWhatCppDoes) {
  const Ground ground = Ground::open("terra");
  stillpoint_world* world = nullptr;
  ASSERT_EQ(stillpoint_world_open("terra", nullptr, &world), STILLPOINT_OK);
  const std::array<stillpoint_coordinates, 2> places{{{in_river.lat, in_river.lon}, {on_bank.lat, on_bank.lon}}};
  std::array<stillpoint_water, 2> waters{{{sizeof(stillpoint_water)}, {sizeof(stillpoint_water)}}};
  ASSERT_EQ(stillpoint_waters(world, 0, places.data(), 2, waters.data()), STILLPOINT_OK);
  EXPECT_EQ(waters[0].kind, STILLPOINT_RIVER);
  EXPECT_EQ(waters[0].level, ground.water(in_river).level);
  EXPECT_EQ(waters[0].flow_north, ground.water(in_river).flow_north);
  EXPECT_EQ(waters[1].kind, STILLPOINT_DRY);

  const stillpoint_region region{sizeof(stillpoint_region), places[0], 3000};
  std::vector<double> mouths;
  const auto keep_mouth = [](void* user, const stillpoint_reach* reach) {
    static_cast<std::vector<double>*>(user)->push_back(reach->points[reach->point_count - 1].height);
  };
  ASSERT_EQ(stillpoint_rivers(world, 0, &region, 0, keep_mouth, &mouths), STILLPOINT_OK);
  const std::vector<Reach> reaches = ground.rivers(Square{in_river, 3000});
  ASSERT_EQ(mouths.size(), reaches.size());
  EXPECT_EQ(mouths.at(0), reaches.at(0).points.back().height);
  EXPECT_NE(stillpoint_rivers(world, 0, &region, -1, keep_mouth, &mouths), STILLPOINT_OK);
  stillpoint_world_close(world);
}

TEST(PublicWater, ScansAgreeWithAFreshWorldsOnceAPondHasFilled) {
  int flooded = 0;
  for (int heading = 0; heading < 360; heading += 60) {
    World warm = World::open("terra");
    const Ground natural = warm.ground();
    const double floor = natural.water(in_river).level - 5;
    const auto away = [&](double meters) {
      const Vec3 offset = natural.rotation(in_river, {1.0 * heading}) * Vec3{0, meters, 0};
      return natural.locate(natural.position(in_river) + offset).where;
    };
    const auto ids = [&](const World& world) {
      const Site site(world, away(450));
      return site.scan(Lidar::spinning(), Pose::at({0, 0, 30}), {.targets = {.sea = false}}).id;
    };
    warm.flatten({.path = {{away(330), floor}}, .radius = 20, .falloff = 200});
    if (warm.ground().water(away(330))) continue;
    const auto dry = ids(warm);
    warm.flatten({.path = {{away(60), floor}}, .radius = 70, .falloff = 10});
    const auto wet = ids(World::restore(warm.checkpoint()));
    flooded += wet != dry ? 1 : 0;
    EXPECT_TRUE(ids(warm) == wet) << heading;
  }
  EXPECT_GT(flooded, 0);
}

}  // namespace
}  // namespace stillpoint
