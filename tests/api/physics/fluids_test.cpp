#include "api/physics/lab.h"

namespace stillpoint::test {
namespace {

/// Air that has the same density at all the heights of a test.
const std::string even_air = plane + "atmosphere = { density = 1.2, scale_height = 1000000 }\n";
const std::string sea = plane + "sea_level = 30\natmosphere = false\n";

TEST(Air, ThinsWithHeightAndIsAbsentFromABodyWithNoAtmosphere) {
  const Lab lab(earth);
  const auto density = [&](double altitude) {
    return lab.world.air_density(lab.world.ground().position({10, 20}, altitude));
  };
  EXPECT_NEAR(density(0), 1.225, 1e-6);
  EXPECT_NEAR(density(8000), 1.225 / std::numbers::e, 1e-6);
  EXPECT_EQ(density(130000), 0);
  EXPECT_EQ(Lab(plane).world.air_density({}), 0);
}

TEST(Air, FallingThingsReachTheirTerminalVelocity) {
  Lab lab(even_air);
  const ObjectId ball = lab.world.add({.motion = at({0, 0, 3000}), .mass = 50});
  const ObjectId feather = lab.world.add({.motion = at({50, 0, 10}), .mass = 1e-4, .size = {2, 2, 0.01}});
  const ObjectId person = lab.world.add({.motion = at({100, 0, 3000}), .mobility = Mobility::walker});
  const ObjectId slick = lab.world.add({.motion = at({150, 0, 9000}), .mass = 1, .drag = 0});
  const double terminal = std::sqrt(2 * 50 * g / (1.2 * 0.47 * pi / 4));
  lab.world.advance(5);
  EXPECT_NEAR(-lab.velocity(ball).z, terminal * std::tanh(5 * g / terminal), 0.1);
  lab.world.advance(30);
  EXPECT_NEAR(-lab.velocity(ball).z, terminal, 0.06);
  EXPECT_NEAR(-lab.velocity(feather).z, std::sqrt(2e-4 * g / (1.2 * 1.05 * 4)), 1e-4);
  EXPECT_NEAR(-lab.velocity(person).z, 100, 10);
  EXPECT_NEAR(-lab.velocity(slick).z, 35 * g, 1e-6);
}

TEST(Air, AWalkerThatIsThrownFliesAsFarAsGravityLetsIt) {
  for (const double gravity : {9.81, 1.62}) {
    Lab lab(plane + fmt::format("gravity = {}", gravity));
    const ObjectId id = lab.world.add({.mobility = Mobility::walker});
    lab.world.advance(step);
    lab.world.apply_impulse(id, {{0, 80 * 8, 80 * 8}});
    while (lab.world.state(id).footing == Footing::none) lab.world.advance(step);
    EXPECT_NEAR(lab.point(id).y, 128 / gravity, 0.15);
  }
}

TEST(Air, AGliderHasTheGlideRatioOfItsWings) {
  Lab lab(even_air);
  // The wing is at the center of mass, so the tail trims the glider at the angle at which the tail has no lift.
  const ObjectId id = lab.world.add({.motion = at({0, -4e4, 3000}, {0, 25, 0}),
                                     .mass = 300,
                                     .size = {8, 6, 1},
                                     .drag = 0,
                                     .wings = {{.area = 12, .aspect_ratio = 15, .incidence = 7, .drag = 0.02},
                                               {.position = {0, -5, 0}, .area = 2, .drag = 0},
                                               {.position = {0, -5, 0}, .area = 1, .roll = 90, .drag = 0}}});
  lab.world.advance(400);
  const Vec3 before = lab.point(id);
  lab.world.advance(100);
  const Vec3 way = lab.point(id) - before;
  const double lift = 2 * pi / (1 + 2 / 15.0) * 7 * pi / 180;
  const double drag = 0.02 + lift * lift / (pi * 0.9 * 15);
  EXPECT_NEAR(way.y / -way.z, lift / drag, 0.02 * lift / drag);
  EXPECT_NEAR(length(way) / 100, std::sqrt(2 * 300 * g / (1.2 * 12 * std::hypot(lift, drag))), 0.1);
}

TEST(Water, FloatingThingsDisplaceTheirMassAndDenseOnesSink) {
  Lab lab(sea);
  const ObjectId raft =
      lab.world.add({.motion = {.position = Position{} + Vec3{0, 0, 33}, .rotation = {0.1, 0.15, 0, 1}},
                     .mass = 3000,
                     .size = {3, 4, 1}});
  const ObjectId foam = lab.world.add({.motion = at({20, 0, 25}), .mass = 0.5, .size = {2, 2, 0.2}});
  const ObjectId buoy = lab.world.add({.motion = at({40, 0, 60}), .mass = 1025 * pi / 12});
  const ObjectId catamaran = lab.world.add(
      {.motion = at({60, 0, 31}),
       .mass = 1025,
       .parts = {{.position = {-2, 0, 0}, .size = {0.5, 4, 1}}, {.position = {2, 0, 0}, .size = {0.5, 4, 1}}}});
  const ObjectId stone = lab.world.add({.motion = at({80, 0, 29}), .mass = 1400});
  lab.world.advance(5);
  const double excess = (1400 - 1025 * pi / 6) * g;
  EXPECT_NEAR(-lab.velocity(stone).z, std::sqrt(2 * excess / (1025 * 0.47 * pi / 4)), 0.2);
  lab.world.advance(60);
  EXPECT_NEAR(lab.point(raft).z, 30.5 - 3000 / 1025.0 / 12, 0.002);
  EXPECT_THAT(lab.up(raft), IsNear(Vec3{0, 0, 1}, 0.002));
  EXPECT_NEAR(lab.world.state(raft).submerged, 3000 / 1025.0 / 12, 0.002);
  EXPECT_NEAR(lab.point(foam).z, 30.1, 0.004);
  EXPECT_NEAR(lab.point(buoy).z, 30, 0.002);
  EXPECT_NEAR(lab.point(catamaran).z, 30.25, 0.002);
  EXPECT_NEAR(lab.point(stone).z, 0.5, 0.002);
  for (const ObjectId& id : {raft, buoy, catamaran, stone}) EXPECT_TRUE(lab.world.state(id).asleep) << id.serial;
}

TEST(Water, ATallBoxCapsizesUnlessItIsBallasted) {
  Lab lab(sea);
  const auto add = [&](double east, const Vec3& center) {
    return lab.world.add({.motion = {.position = Position{} + Vec3{east, 0, 30}, .rotation = {0.02, 0, 0, 1}},
                          .mass = 2000,
                          .size = {1, 1, 4},
                          .center_of_mass = center});
  };
  const ObjectId plain = add(0, {});
  const ObjectId ballasted = add(20, {0, 0, -1.5});
  lab.world.advance(40);
  EXPECT_NEAR(lab.up(plain).z, 0, 0.02);
  EXPECT_NEAR(lab.up(ballasted).z, 1, 0.001);
}

TEST(Water, AWalkerWadesInSwimsDivesAndWalksOut) {
  Lab lab(plane +
          "sea_level = -1\nlayer = [{ kind = 'flatten', at = [0, 40], radius = 10, falloff = 25, height = -8 "
          "}]\n[[body.water]]\nat = [0, 40]\nradius = 40\nlevel = -1\n");
  const ObjectId id = lab.world.add({.mobility = Mobility::walker});
  lab.world.set_control(id, {{0, 2, 0}});
  while (lab.point(id).y < 40 && lab.world.time() < 60) lab.world.advance(step);
  EXPECT_EQ(lab.world.state(id).footing, Footing::swimming);
  EXPECT_NEAR(lab.point(id).z + 1.7, -1 + 0.3, 0.02);
  EXPECT_NEAR(lab.velocity(id).y, 1, 0.01);
  lab.world.set_control(id, {{0, 0, -2}});
  lab.run(9, [&] { ASSERT_GT(lab.point(id).z, -8.001); });
  EXPECT_NEAR(lab.point(id).z, -8, 0.01);
  lab.world.set_control(id, {{0, 2, 0}});
  lab.world.advance(45);
  EXPECT_EQ(lab.world.state(id).footing, Footing::standing);
  EXPECT_NEAR(lab.point(id).z, 0, 0.001);
}

}  // namespace
}  // namespace stillpoint::test
