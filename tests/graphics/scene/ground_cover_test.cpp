#include <thread>

#include <gmock/gmock.h>

#include "graphics/scene/display.h"
#include "ground/edits/brush.h"
#include "ground/edits/clearing.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {
namespace {

/// A rolling plane with one surface, and optional further keys.
std::string land_of(const std::string& type, const std::string& more = "") {
  return "size = 4096\nlayer = [{ wavelength = 40, amplitude = 3, octaves = 3 }]\nsurface = [{ type = '" + type +
         "', color = '#506a36' }]\n" + more;
}

/// Places the cover of the cell that is 32 m wide and has a corner at the origin.
CoverChunk cover_at_origin(const Ground& ground) {
  return place_cover(ground, ground.shape().cell({{1, 1, 0}}, 7), 64);
}

double share_of(const CoverChunk& chunk, CoverKind kind) {
  return static_cast<double>(std::ranges::count(chunk.kinds, kind)) / (64 * 64);
}

Location root_of(const Ground& ground, const CoverChunk& chunk, const Instance& instance) {
  return ground.shape().locate(chunk.anchor + glm::dvec3(instance.offset));
}

TEST(GroundCover, ItIsRootedInTheGroundAndNeverUnderWater) {
  const Ground ground = body_from(land_of("grass", "sea_level = 0")).ground;
  const CoverChunk chunk = cover_at_origin(ground);
  const std::size_t without_sea = cover_at_origin(body_from(land_of("grass")).ground).instances.size();
  ASSERT_GT(without_sea, 0.9 * 64 * 64);
  EXPECT_THAT(chunk.instances.size(), testing::AllOf(testing::Gt(100), testing::Lt(0.9 * without_sea)));
  for (const Instance& instance : chunk.instances) {
    const Location root = root_of(ground, chunk, instance);
    ASSERT_NEAR(root.height, ground.height(root.site), 0.01);
    ASSERT_GT(root.height, 0.0);
  }
}

TEST(GroundCover, TheSurfaceDecidesWhatGrows) {
  const auto on = [](const std::string& type) { return cover_at_origin(body_from(land_of(type)).ground); };
  EXPECT_GT(share_of(on("grass"), CoverKind::meadow_grass), 0.7);
  EXPECT_GT(share_of(on("grass"), CoverKind::lupine), 0.0);
  EXPECT_EQ(share_of(on("grass"), CoverKind::fern), 0.0);
  EXPECT_GT(share_of(on("forest"), CoverKind::fern), 0.01);
  EXPECT_GT(share_of(on("soil"), CoverKind::pebbles), 0.03);
  for (const char* type : {"snow", "sand", "rock"}) EXPECT_TRUE(on(type).instances.empty()) << type;
}

TEST(GroundCover, TheTreesThatCouldGrowAtAPlaceDecideTheSpecies) {
  const auto among = [](const std::string& type, const std::string& rule) {
    return cover_at_origin(body_from(land_of(type, "scatter = [{ " + rule + " }]")).ground);
  };
  EXPECT_GT(share_of(among("forest", "kind = 'kapok'"), CoverKind::broad_herb), 0.02);
  EXPECT_EQ(share_of(among("forest", "kind = 'conifer'"), CoverKind::broad_herb), 0.0);
  const CoverChunk taiga = among("forest", "kind = 'conifer'");
  const CoverChunk woods = among("forest", "kind = 'broadleaf'");
  EXPECT_GT(share_of(taiga, CoverKind::lichen), 0.05);
  EXPECT_EQ(share_of(taiga, CoverKind::bluebell), 0.0);
  EXPECT_EQ(share_of(woods, CoverKind::lichen), 0.0);
  EXPECT_GT(share_of(woods, CoverKind::bluebell), 0.02);
  EXPECT_GT(share_of(woods, CoverKind::fern), 3 * share_of(taiga, CoverKind::fern));
  EXPECT_GT(share_of(among("grass", "kind = 'acacia'"), CoverKind::tall_grass), 0.5);
  const CoverChunk tundra = among("grass", "kind = 'acacia', mask = { of = 'height', from = -100, to = -200 }");
  EXPECT_EQ(share_of(tundra, CoverKind::tall_grass), 0.0);
  EXPECT_GT(share_of(tundra, CoverKind::heath), 0.05);
}

TEST(GroundCover, APadIsBareUnlessItsSurfaceIsGrass) {
  const Ground ground = body_from(land_of("grass")).ground;
  const auto count_on_pad = [&](SurfaceType type) {
    const Ground graded =
        ground.with(ground.accept(Flatten{{{{16, 16}}}, {.radius = 8, .falloff = 3, .surface = type}}));
    const CoverChunk chunk = cover_at_origin(graded);
    return std::ranges::count_if(chunk.instances, [&](const Instance& instance) {
      return glm::distance(root_of(graded, chunk, instance).site.at, {16, 16, 0}) < 8;
    });
  };
  EXPECT_GT(count_on_pad(SurfaceType::grass), 600);
  EXPECT_EQ(count_on_pad(SurfaceType::soil), 0);
  EXPECT_EQ(count_on_pad(SurfaceType::forest), 0);
}

TEST(GroundCover, AClearingAStrokeOfSoilAndAFixedObjectRemoveIt) {
  const Ground ground = body_from(land_of("grass", "scatter = [{ kind = 'bush' }]")).ground;
  const auto count_within = [&](const std::shared_ptr<const Edit>& edit, const Range& distances) {
    const CoverChunk chunk = cover_at_origin(ground.with(edit));
    return std::ranges::count_if(chunk.instances, [&](const Instance& instance) {
      const double distance = glm::distance(root_of(ground, chunk, instance).site.at, {16, 16, 0});
      return distance >= distances.low && distance < distances.high;
    });
  };
  for (const auto& edit : {accept_clearing(ground, {{16, 16}, {.radius = 6}}),
                           accept_brush(ground, {{16, 16}, {.radius = 6, .surface = SurfaceType::soil, .sequence = 1}}),
                           clearing_around(ground, {{{{5, 5, 9}, 0.0}, {16, 16, 0}}})}) {
    EXPECT_EQ(count_within(edit, {0, 4}), 0);
    EXPECT_GT(count_within(edit, {8, 10}), 350);
  }
}

struct CoverInView : testing::Test {
  void stand_at(double altitude) {
    const Eye eye = eye_at(world.bodies[0], {0, 0}, altitude, {0, -20, 0});
    display.transform().center_on({0, true}, eye.position, eye.body_from_eye);
  }
  static int tufts_in(const DrawList& list) {
    int tufts = 0;
    for (const InstanceBatch& batch : list.ground_cover) tufts += batch.count;
    return tufts;
  }
  DrawList settled_frame() {
    for (;; std::this_thread::yield()) {
      if (DrawList list = display.frame(lens, 1.0); list.settled) return list;
    }
  }

  Lens lens{60, 160, 90};
  World world = world_from("format = 1\n[[body]]\n" + land_of("grass", "atmosphere = true"));
  ThreadPool pool;
  Display display{world, pool};
};

TEST_F(CoverInView, OnlyAnEyeNearTheGroundHasItAndASensorHasNeitherItNorWind) {
  stand_at(1.7);
  EXPECT_GT(tufts_in(display.still(lens)), 1000);
  EXPECT_TRUE(display.still(lens).windy);
  stand_at(150);
  EXPECT_EQ(tufts_in(display.still(lens)), 0);
  stand_at(1.7);
  display.set_for_sensors(true);
  EXPECT_EQ(tufts_in(display.still(lens)), 0);
  EXPECT_FALSE(display.still(lens).windy);
}

TEST_F(CoverInView, RealTimeFramesReachTheCoverOfAStillAndFollowAnEdit) {
  stand_at(1.7);
  const int streamed = tufts_in(settled_frame());
  EXPECT_NEAR(streamed, tufts_in(display.still(lens)), 0.01 * streamed);
  Ground& ground = world.bodies[0].ground;
  ground = ground.with(ground.accept(Flatten{{{{0, 0}}}, {.radius = 100, .falloff = 3, .surface = SurfaceType::soil}}));
  EXPECT_GT(streamed, 1000);
  EXPECT_EQ(tufts_in(settled_frame()), 0);
}

}  // namespace
}  // namespace stillpoint::engine::test
