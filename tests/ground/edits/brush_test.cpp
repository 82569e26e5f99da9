#include "ground/edits/brush.h"

#include <numeric>

#include "ground/mesh/patch.h"
#include "ground/query/ray_cast.h"
#include "support/errors.h"
#include "support/rivers.h"

namespace stillpoint::engine::test {
namespace {

World rolling_world(const std::string& shape, Simd simd = available_simd().back()) {
  return world_from("format = 1\n[[body]]\n" + shape +
                        "\nlayer = [{ wavelength = 300, amplitude = 20 }]\n"
                        "surface = [{ type = 'grass', color = '#00ff00' }]",
                    simd);
}

/// These include a pole, the antimeridian, an edge of the cube and a corner.
const std::array<std::pair<std::string, Coordinates>, 6> brush_places{{{"radius = 6371000", {90, 0}},
                                                                       {"radius = 6371000", {0, 45}},
                                                                       {"shape = 'wgs84'", {35.26439, 45}},
                                                                       {"shape = 'wgs84'", {-20, 180}},
                                                                       {"radius = 2000", {-35.26439, -135}},
                                                                       {"size = 5000", {0, 0}}}};

Brush random_brush(const Shape& shape, const Coordinates& center, Random& random) {
  Brush brush{shape.coordinates(site_near(shape, shape.site(center), random.between(0, 12), random)),
              {.radius = 0.2 * std::pow(100, random.between(0, 1))},
              random.between(-1, 1)};
  if (random.bits() % 3 == 0) brush.grading.surface = static_cast<SurfaceType>(random.bits() % 6);
  return brush;
}

std::vector<Site> sites_around(const Shape& shape, const Coordinates& center, double reach, int count) {
  Random random(4);
  std::vector<Site> sites(count);
  for (Site& site : sites) site = site_near(shape, shape.site(center), reach * std::sqrt(random.between(0, 1)), random);
  return sites;
}

TEST(Brush, MovesItsCenterByItsAmountEndsAtItsRadiusAndReportsTheVolume) {
  for (const auto& [keys, at] : brush_places) {
    for (const double radius : {0.1, 2.0, 3.9, 70.0}) {
      SCOPED_TRACE(fmt::format("{} at {}, {}, with a radius of {}", keys, at.lat, at.lon, radius));
      World world = rolling_world(keys);
      const Ground natural = world.bodies[0].ground;
      const Stroke stroke = world.edit(0, Brush{at, {.radius = radius}, -0.5});
      const Ground& ground = world.bodies[0].ground;
      const Site center = ground.shape().site(at);
      EXPECT_NEAR(ground.height(center) - natural.height(center), -0.5, 0.005);
      Random random(1);
      for (int k = 0; k < 50; ++k) {
        const Site outside = site_near(ground.shape(), center, 1.001 * radius, random);
        ASSERT_EQ(ground.height(outside), natural.height(outside));
      }
      const std::vector<Site> sites = sites_around(ground.shape(), at, radius, 20000);
      const std::vector<double> after = ground.heights(sites);
      const std::vector<double> before = natural.heights(sites);
      const double volume = (std::reduce(before.begin(), before.end()) - std::reduce(after.begin(), after.end())) /
                            20000 * pi * radius * radius;
      EXPECT_NEAR(stroke.removed[static_cast<int>(SurfaceType::grass)], volume, 0.04 * volume);
      EXPECT_THAT(stroke.added, testing::Each(0.0));
    }
  }
}

TEST(Brush, CountsWhatItDigsAsTheMaterialThatWasThere) {
  World world = rolling_world("size = 5000");
  world.edit(0, Brush{{-50, 0}, {.radius = 50, .surface = SurfaceType::sand}});
  const Stroke dug = world.edit(0, Brush{{0, 0}, {.radius = 4}, -1});
  const double sand = dug.removed[static_cast<int>(SurfaceType::sand)];
  const double grass = dug.removed[static_cast<int>(SurfaceType::grass)];
  EXPECT_NEAR(sand / (sand + grass), 0.5, 0.3);
  const Stroke heaped = world.edit(0, Brush{{0, 0}, {.radius = 4, .surface = SurfaceType::snow}, 1});
  EXPECT_NEAR(heaped.added[static_cast<int>(SurfaceType::snow)], sand + grass, 1e-6);
  EXPECT_EQ(world.bodies[0].ground.surface({{1, 1, 0}}).type, SurfaceType::snow);
  EXPECT_GT(world.bodies[0].ground.surface({{1, 1, 0}}).color.b, 0.8);
}

TEST(Brush, UndoingAnyStrokesGivesTheGroundOfTheOthersAlone) {
  for (const auto& [keys, at] : brush_places) {
    World world = rolling_world(keys);
    const Ground natural = world.bodies[0].ground;
    Random random(7);
    for (int k = 0; k < 120; ++k) {
      Brush brush = random_brush(natural.shape(), at, random);
      if (k % 7 == 0) brush.smooth = 0.8;
      world.edit(0, k % 20 == 10 ? EditRequest(Flatten{{{brush.where}}, {3, 3}}) : brush);
      if (k % 3 == 2)
        world.undo(std::next(world.edits.begin(), static_cast<int>(random.bits() % world.edits.size()))->first);
    }
    // A client gets its edits in any order.
    Ground rebuilt = natural;
    for (auto edit = world.edits.rbegin(); edit != world.edits.rend(); ++edit)
      rebuilt = rebuilt.with(edit->second.edit);
    const Ground edited = world.bodies[0].ground;
    const std::vector<Site> sites = sites_around(natural.shape(), at, 25, 500);
    EXPECT_TRUE(edited.heights(sites) == rebuilt.heights(sites)) << keys;
    for (const Site& site : sites) ASSERT_EQ(edited.surface(site).type, rebuilt.surface(site).type) << keys;
    EXPECT_EQ(edited.hash(), rebuilt.hash());
    while (!world.edits.empty()) world.undo(world.edits.begin()->first);
    EXPECT_TRUE(world.bodies[0].ground.brushes().empty());
    EXPECT_EQ(world.bodies[0].ground.hash(), natural.hash());
  }
}

TEST(Brush, APadLevelsEarlierStrokesAndLaterOnesDigIntoIt) {
  World world = rolling_world("size = 5000");
  world.edit(0, Brush{{0, 0}, {.radius = 5}, 3});
  world.flatten(0, {{{{0, 0}, 7}}, {20, 5}});
  EXPECT_NEAR(world.bodies[0].ground.height({{0, 0, 0}}), 7, 1e-9);
  world.edit(0, Brush{{0, 0}, {.radius = 5}, -1});
  EXPECT_NEAR(world.bodies[0].ground.height({{0, 0, 0}}), 6, 0.01);
}

TEST(Brush, SmoothingWearsABumpDown) {
  World world = world_from("format = 1\n[[body]]\nsize = 1000");
  world.edit(0, Brush{{0, 0}, {.radius = 1}, 1});
  for (int k = 0; k < 4; ++k) world.edit(0, Brush{{0, 0}, {.radius = 4}, 0, 1});
  EXPECT_THAT(world.bodies[0].ground.height({{0, 0, 0}}), AllOf(testing::Gt(0.0), testing::Lt(0.4)));
}

TEST(Brush, TheTilesAtAPlaceDoNotGrowWithItsHistory) {
  World world = rolling_world("radius = 6371000");
  const auto tiles_after = [&](int strokes) {
    for (int k = 0; k < strokes; ++k) world.edit(0, Brush{{10, 20}, {.radius = 2}, k % 2 == 0 ? -0.011 : 0.01});
    const Ground& ground = world.bodies[0].ground;
    std::vector<const terrain::BrushTile*> tiles;
    const Site site = ground.shape().site({10, 20});
    for (const auto& branch : ground.brushes().branches(site, 5))
      branch.find(terrain::on_face_plane(ground.shape(), branch.face, site), tiles);
    return tiles.size();
  };
  const std::size_t first = tiles_after(1);
  EXPECT_GT(first, 0);
  EXPECT_EQ(tiles_after(1000), first);
}

TEST(Brush, GivesOneGroundFromAFileAndAtRunTimeOnEveryInstructionSet) {
  for (const Simd simd : available_simd()) {
    const std::string start = "shape = 'wgs84'\nlayer = [{ wavelength = 300, amplitude = 20 }";
    const Ground ground = body_from(start +
                                        ", { kind = 'brush', at = [1, 2], radius = 9, amount = -2 }, { kind = 'brush', "
                                        "at = [1, 2], radius = 20, smooth = 0.5 }]",
                                    simd)
                              .ground;
    World world = world_from("format = 1\n[[body]]\n" + start + "]", simd);
    world.edit(0, Brush{{1, 2}, {.radius = 9}, -2});
    world.edit(0, Brush{{1, 2}, {.radius = 20}, 0, 0.5});
    EXPECT_EQ(world.bodies[0].ground.hash(), ground.hash());
    Hasher heights;
    for (int k = 0; k < 400; ++k)
      heights.add_number(ground.height(ground.shape().site({1 + (k % 20 - 10) * 1e-5, 2 + (k - 200) * 1e-6})));
    EXPECT_EQ(heights.value(), 0x861a89895fa6fd77) << name_of(simd);
  }
}

TEST(Brush, RaysAndPatchBoundsHoldTheSculptedGround) {
  for (const auto& [keys, at] : brush_places) {
    World world = rolling_world(keys);
    const Shape shape = world.bodies[0].ground.shape();
    Random random(11);
    for (int k = 0; k < 60; ++k) {
      Brush brush = random_brush(shape, at, random);
      brush.amount *= 4;
      world.edit(0, brush);
    }
    const Ground& ground = world.bodies[0].ground;
    const std::vector<Site> sites = sites_around(shape, at, 14, 60);
    for (int k = 0; k < std::ssize(sites); ++k) {
      const double height = ground.height(sites[k]);
      if (const int level = 3 + k % 22; k < 22 && shape.cell_width(level) > 1) {
        const Range bounds = build_patch_tile(ground, build_patch_mesh(ground, shape.cell(sites[k], level)))
                                 .bounds[shape.cell(sites[k], level + 1).quadrant()];
        ASSERT_THAT(height, AllOf(testing::Ge(bounds.low), testing::Le(bounds.high))) << keys << ", level " << level;
      }
      const glm::dvec3 way =
          shape.body_from_local(at) * local_direction(random.between(0, 360), -random.between(15, 60));
      const std::array rays{Ray{shape.point({sites[k], height}) - way * 100.0, way, 101.0}};
      std::array<std::optional<GroundHit>, 1> hits;
      cast_rays(ground, rays, hits);
      const double distance = hits[0].value_or(GroundHit{HUGE_VAL}).distance;
      ASSERT_LT(distance, 100.01) << keys;
      for (int step = 1200; step * 0.05 < distance - 0.02; ++step) {
        const Location passed = shape.locate(rays[0].at(step * 0.05));
        ASSERT_GT(passed.height, ground.height(passed.site) - 0.005) << keys;
      }
    }
  }
}

TEST(Brush, MistakesAndLimitsAreRefusedAndChangeNothing) {
  World world = rolling_world("radius = 6371000");
  for (const auto& [brush, message] : std::initializer_list<std::pair<Brush, std::string>>{
           {{{0, 0}, {.radius = 0.01}, 1}, "radius"},
           {{{0, 0}, {.radius = 1001}, 1}, "radius"},
           {{{0, 0}, {.radius = 1}, NAN}, "amount"},
           {{{0, 0}, {.radius = 1}, 0, 2}, "smoothing"},
           {{{91, 0}, {.radius = 1}, 1}, "latitude"},
           {{{0, 0}, {.radius = 1}}, "does nothing"},
           {{{0, 0}, {.radius = 1, .surface = static_cast<SurfaceType>(6)}}, "materials"}}) {
    EXPECT_THAT(error_of([&, &given = brush] { world.edit(0, given); }), HasSubstr(message));
  }
  EXPECT_TRUE(world.edits.empty());
  EXPECT_THAT(error_of([&] {
                for (int k = 0; k < 9; ++k) world.edit(0, Brush{{0, 0}, {.radius = 100}, 1000});
              }),
              HasSubstr("limit of 8000 m"));
  EXPECT_THAT(error_of([] { body_from("size = 999\n[[body.layer]]\nkind = 'brush'\nat = [0, 0]\nradius = 2"); }),
              AllOf(HasSubstr("test.toml, line"), HasSubstr("does nothing")));
}

}  // namespace
}  // namespace stillpoint::engine::test
