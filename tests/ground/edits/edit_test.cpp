#include "ground/mesh/patch.h"
#include "support/errors.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {
namespace {

const std::string hills = "{ kind = 'ridged', wavelength = 500, amplitude = 80 }";

double height_beside(const Ground& ground, const Coordinates& where, double east, double north) {
  const Shape& shape = ground.shape();
  return ground.height(shape.moved(shape.site(where), shape.body_from_local(where) * glm::dvec3(east, north, 0)));
}

TEST(Flatten, APadIsLevelToItsRadiusAndGoneBeyondItsFalloffOnEveryShape) {
  for (const std::string shape : {"radius = 6371000", "shape = 'wgs84'", "size = 5000"}) {
    for (const Coordinates& at : {Coordinates{0, 180}, Coordinates{90, 0}, Coordinates{35.26, 45}}) {
      const Ground natural = body_from(shape + "\nlayer = [" + hills + "]").ground;
      const Ground ground = natural.with(natural.accept({{{at}}, {.radius = 50, .falloff = 30}}));
      for (int bearing = 0; bearing < 360; bearing += 45) {
        const auto heights = [&](double distance) {
          const glm::dvec3 way = local_direction(bearing, 0) * distance;
          return std::pair(height_beside(ground, at, way.x, way.y), height_beside(natural, at, way.x, way.y));
        };
        EXPECT_EQ(heights(49.99).first, heights(0).second);
        EXPECT_NEAR(heights(65).first, (heights(0).second + heights(65).second) / 2, 1e-3);
        EXPECT_EQ(heights(80.01).first, heights(80.01).second);
      }
    }
  }
}

TEST(Flatten, AppliesInItsPlaceAmongTheLayersAndOverEarlierOnes) {
  const std::string bumps = "{ name = 'bumps', wavelength = 5, amplitude = 1 }";
  const Ground only_bumps = body_from("size = 1000\nlayer = [" + bumps + "]").ground;
  const Ground ground = body_from("size = 1000\nlayer = [" + hills +
                                  ", { kind = 'flatten', at = [0, 0], radius = 100, height = 7 }, "
                                  "{ kind = 'flatten', at = [90, 0], radius = 50 }, " +
                                  bumps + ", { kind = 'flatten', at = [-50, 0], radius = 5 }]")
                            .ground;
  for (const double east : {0.0, 130.0})
    EXPECT_NEAR(ground.height({{east, 0, 0}}), 7 + only_bumps.height({{east, 0, 0}}), 1e-12);
  EXPECT_NEAR(ground.height({{-47, 0, 0}}), 7 + only_bumps.height({{-50, 0, 0}}), 1e-12);
}

TEST(Flatten, ARoadKeepsItsGradeAndHasNoStepAtABend) {
  const Ground ground =
      body_from("size = 1000\nlayer = [" + hills +
                ", { kind = 'flatten', width = 8, falloff = 10, "
                "path = [[0, 0, 10], [100, 0, 20], [103, 0, 20.3], [200, 0, 30], [200, 100, 45], [170, 0, 60]] }]")
          .ground;
  for (int east = 1; east < 130; ++east) {
    for (const double north : {-3.9, 0.0, 2.0}) ASSERT_NEAR(ground.height({{east, north, 0}}), 10 + east / 10.0, 0.01);
  }
  for (int line = 0; line < 20; ++line) {
    std::vector<Site> sites(12000);
    for (int k = 0; k < 12000; ++k) sites[k] = {{185 + line * 1.3, k * 0.01 - 10, 0}};
    std::vector<double> heights(sites.size());
    ground.heights(sites, heights);
    for (std::size_t k = 1; k < heights.size(); ++k) ASSERT_NEAR(heights[k], heights[k - 1], 0.3) << line << " " << k;
  }
}

TEST(Flatten, ALongRoadFollowsTheGlobeAcrossTheAntimeridian) {
  const Ground ground = body_from(
                            "shape = 'wgs84'\nlayer = [{ kind = 'flatten', path = [[0, 175, 100], [0, -175, 200]], "
                            "width = 2, falloff = 1 }]")
                            .ground;
  EXPECT_NEAR(height_beside(ground, {0, 180}, 0, 0.9), 150, 1e-3);
  EXPECT_NEAR(height_beside(ground, {0, -177.5}, 0, -0.9), 175, 0.1);
  EXPECT_EQ(height_beside(ground, {0, 180}, 0, 2.1), 0);
}

TEST(Flatten, ManyEditsInAnyOrderOfRemovalMatchAPlainListAndLeaveOldGroundsAlone) {
  World world = world_from("format = 1\n[[body]]\nsize = 4000");
  const Ground bare = world.bodies[0].ground;
  Random random(9);
  std::map<std::uint64_t, Flatten> list;
  for (int k = 0; k < 900; ++k) {
    const double radius = 0.1 * std::pow(3000, std::pow(random.between(0, 1), 2));
    const Flatten pad{{{{std::round(random.between(-900, 900)), std::round(random.between(-900, 900))}, k}},
                      {radius, radius}};
    list[world.flatten(0, pad)] = pad;
    if (k % 3 != 2) continue;
    const auto doomed = std::next(list.begin(), static_cast<int>(random.bits() % list.size()));
    world.undo(doomed->first);
    list.erase(doomed);
  }
  for (const auto& [id, probe] : list) {
    const glm::dvec2 point(probe.path[0].where.lat + random.between(-1, 1) * probe.grading.radius,
                           probe.path[0].where.lon + probe.grading.radius);
    double height = 0;
    for (const auto& [other, pad] : list) {
      const double distance = glm::distance(point, {pad.path[0].where.lat, pad.path[0].where.lon});
      height = glm::mix(*pad.path[0].height, height, glm::smoothstep(1.0, 2.0, distance / pad.grading.radius));
    }
    ASSERT_NEAR(world.bodies[0].ground.height({{point, 0}}), height, 1e-8);
    ASSERT_EQ(bare.height({{point, 0}}), 0);
  }
  EXPECT_EQ(world.bodies[0].ground.edits().differences(bare.edits()).edits().size(), 600);
  EXPECT_NE(world.bodies[0].ground.hash(), bare.hash());
  for (const auto& [id, pad] : list) world.undo(id);
  EXPECT_EQ(world.bodies[0].ground.hash(), bare.hash());
  EXPECT_THAT(error_of([&] { world.undo(5); }), HasSubstr("no edit 5"));
}

TEST(Flatten, GivesOneGroundFromAFileAndAtRunTimeOnEveryInstructionSet) {
  const std::string start = "shape = 'wgs84'\nlayer = [" + hills;
  for (const Simd simd : available_simd()) {
    const Ground ground =
        body_from(start + ", { kind = 'flatten', path = [[1, 2], [1.003, 2, 9], [1.001, 2.001]], width = 30 }]", simd)
            .ground;
    World world = world_from("format = 1\n[[body]]\n" + start + "]", simd);
    world.flatten(0, {{{{1, 2}}, {{1.003, 2}, 9}, {{1.001, 2.001}}}, {15, 15}});
    EXPECT_EQ(world.bodies[0].ground.hash(), ground.hash());
    Hasher heights;
    for (int k = 0; k < 400; ++k) heights.add_number(height_beside(ground, {1.002, 2}, k % 20 * 4 - 30, k / 20.0 * 8));
    EXPECT_EQ(heights.value(), 0x1cb1d1227dc424bb) << name_of(simd);
  }
}

TEST(Flatten, AWideRoadKeepsTheGroundOfFormat1) {
  const auto hash = [](const std::string& path) {
    return body_from("radius = 20000\nlayer = [" + hills +
                     ", { kind = 'flatten', width = 9000, falloff = 12000, path = " + path + " }]")
        .ground.hash();
  };
  EXPECT_EQ(hash("[[0, -40, -500], [0, 10, -500], [30, 40, -500]]"), 0x73ddb209dcf7473c);
  EXPECT_EQ(hash("[[0, -40, -500], [0, 10, 300], [30, 40], [30, 60, 100], [10, 90, 100], [0, 60, 100], [0, 30, 100]]"),
            0xe957e5e5f447c6c3);
}

TEST(Flatten, FewPiecesReachAPlaceHoweverWideTheRoad) {
  const Ground natural = body_from("radius = 3389500\nlayer = [" + hills + "]").ground;
  const Site site = natural.shape().site({0, 0});
  for (const Grading& grading : {Grading{4, 4}, Grading{15000, 15000}, Grading{4, 30000}, Grading{1e6, 1e6}}) {
    const Ground ground = natural.with(natural.accept({{{{0, -20}, -500}, {{0, 20}, -500}}, grading}));
    std::vector<const terrain::Piece*> pieces;
    ground.edits().find({ground.shape().point({site, 0})}, pieces);
    EXPECT_THAT(pieces.size(), AllOf(testing::Ge(1), testing::Le(4)));
    // A patch on the road's floor is known to be level, so it is not refined any further.
    const auto tile =
        build_patch_tile(ground, build_patch_mesh(ground, ground.shape().cell(ground.shape().site({1e-5, 1e-5}), 23)));
    EXPECT_LT(tile.error, 0.001);
  }
}

TEST(Flatten, PatchBoundsHoldAWideRoadThatClimbsAndWinds) {
  const Ground natural = body_from("radius = 1e5\nlayer = [" + hills + "]").ground;
  Random random(3);
  Flatten road{.grading = {1500, 2500}};
  for (int k = 0; k < 600; ++k) road.path.push_back({{std::sin(k * 0.03), k * 0.01}, k * 0.5 + random.between(0, 2)});
  road.path.push_back({{9, 9}, -300});
  const Ground ground = natural.with(natural.accept(road));
  const Shape& shape = ground.shape();
  for (int round = 0; round < 40; ++round) {
    const Site site = shape.site({random.between(-3, 5), random.between(-2, 9)});
    const Cell cell = shape.cell(site, 2 + round % 14);
    const Range bounds =
        build_patch_tile(ground, build_patch_mesh(ground, cell)).bounds[shape.cell(site, cell.level + 1).quadrant()];
    EXPECT_THAT(ground.height(site), AllOf(testing::Ge(bounds.low), testing::Le(bounds.high))) << round;
  }
}

TEST(Flatten, PatchBoundsHoldEditsTooSmallForAnySample) {
  const Ground ground = body_from("radius = 1e6\nlayer = [" + hills +
                                  ", { kind = 'flatten', at = [5, 5], radius = 900, height = -400 }, "
                                  "{ kind = 'flatten', at = [5, 5], radius = 0.1, height = 9000 }]")
                            .ground;
  const Site site = ground.shape().site({5, 5});
  for (int level = 0; level < 24; ++level) {
    const Range bounds = build_patch_tile(ground, build_patch_mesh(ground, ground.shape().cell(site, level)))
                             .bounds[ground.shape().cell(site, level + 1).quadrant()];
    EXPECT_GE(bounds.high, 9000) << level;
  }
  const Cell on_pad = ground.shape().cell(ground.shape().site({5.02, 5}), 16);
  EXPECT_LT(build_patch_tile(ground, build_patch_mesh(ground, on_pad)).bounds[0].span(), 1);
}

TEST(Flatten, MayHaveItsOwnSurface) {
  const Ground ground =
      body_from(
          "size = 1000\nsurface = [{ type = 'grass', color = '#00ff00' }]\n"
          "layer = [{ kind = 'flatten', at = [0, 0], radius = 9, surface = 'sand', color = '#ff0000' }]")
          .ground;
  EXPECT_EQ(ground.surface({{8.9, 0, 0}}).type, SurfaceType::sand);
  EXPECT_EQ(ground.surface({{8.9, 0, 0}}).color, glm::vec3(1, 0, 0));
  EXPECT_EQ(ground.surface({{9.4, 0, 0}}).type, SurfaceType::grass);
}

TEST(Flatten, MistakesNameTheirLineAndHowToFixThem) {
  for (const auto& [keys, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {"radius = 5", "lacks 'at'"},
           {"at = [91, 0]\nradius = 5", "latitude 91"},
           {"at = [1, 2]\nradius = -5", "'radius' is -5"},
           {"at = [1, 2]\nradius = 5e6", "the radius is 5000000"},
           {"at = [1, 2]\nradius = 5\nheight = 40000", "'height' is 40000"},
           {"at = [1, 2]\nradius = 5\nwavelength = 3", "unknown key 'wavelength'"},
           {"path = [[1, 2], [1, 3]]\nradius = 5", "'path' and 'width'"},
           {"path = [[1, 2], [1, 2]]\nwidth = 5", "points 1 and 2"},
           {"path = [[0, 0], [0, 180]]\nwidth = 5", "add one between"}}) {
    EXPECT_THAT(error_of([&text = keys] { body_from("radius = 1e6\n[[body.layer]]\nkind = 'flatten'\n" + text); }),
                AllOf(HasSubstr("test.toml, line "), HasSubstr(message)));
  }
  EXPECT_THAT(error_of([] { body_from("radius = 1e6\nlayer = [{ kind = 'flaten' }]"); }),
              HasSubstr("did you mean 'flatten'"));
  const Ground ground = body_from("size = 100").ground;
  EXPECT_THAT(error_of([&] { return ground.accept({{{{0, NAN}}}, {1}}); }), HasSubstr("finite"));
  EXPECT_THAT(error_of([&] { return ground.accept({}); }), HasSubstr("no points"));
}

}  // namespace
}  // namespace stillpoint::engine::test
