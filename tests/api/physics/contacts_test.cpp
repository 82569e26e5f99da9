#include "api/physics/lab.h"

namespace stillpoint::test {
namespace {

const std::vector<Vec3> wedge{{-1, -1, 0}, {1, -1, 0}, {-1, 1, 0}, {1, 1, 0}, {-1, 1, 1}, {1, 1, 1}};

/// Returns a level mesh at this height, of squares that are `side` wide, from y = -2 to 38.
Object floor_mesh(double height, double side) {
  Object floor{.motion = at({0, 0, height}), .friction = 0.3};
  const auto across = static_cast<std::uint32_t>(4 / side) + 1;
  for (std::uint32_t k = 0; k < across * (10 * across - 9); ++k) {
    floor.points.push_back({(k % across) * side - 2, std::floor(k / static_cast<double>(across)) * side - 2, 0});
    if (k > across && k % across > 0)
      floor.triangles.insert(floor.triangles.end(), {k - across - 1, k - across, k, k - across - 1, k, k - 1});
  }
  return floor;
}

TEST(Contacts, EveryShapeSlidesOverTilesAndTrianglesAsOverOneFloor) {
  const std::array sliders{Object{.size = {1, 1, 1}}, Object{.form = Form::cylinder, .height = 1},
                           Object{.points = {{-1, -1, -0.5}, {1, -1, -0.5}, {0, 1, -0.5}, {0, 0, 0.3}}},
                           Object{.parts = {{.position = {0, 0.6, 0}, .size = {1, 0.5, 1}},
                                            {.position = {0, -0.6, 0}, .size = {1, 0.5, 1}}}}};
  for (const std::string floor : {"tiles", "parts", "mesh", "fine mesh"}) {
    for (Object slider : sliders) {
      Lab lab(plane);
      Object compound{.friction = 0.3};
      for (int k = 0; k < 10; ++k) {
        if (floor == "tiles") lab.world.add({.motion = at({0, 4.0 * k, 0.5}), .size = {4, 4, 1}, .friction = 0.3});
        compound.parts.push_back({.position = {0, 4.0 * k, 0.5}, .size = {4, 4, 1}});
      }
      if (floor != "tiles") lab.world.add(floor == "parts" ? compound : floor_mesh(1, floor == "mesh" ? 2 : 0.25));
      slider.motion = at({0, 0, 1.5}, {0, 10, 0});
      slider.mass = 1;
      slider.friction = 0.3;
      slider.rolling_resistance = 0;
      const ObjectId id = lab.world.add(slider);
      lab.world.advance(5);
      EXPECT_THAT(lab.point(id), IsNear(Vec3{0, 100 / (2 * 0.3 * g), 1.5}, 0.15))
          << floor << static_cast<int>(lab.world.object(id).form);
    }
  }
}

TEST(Contacts, ABallRollsOverSeamsWithoutAHopAndStopsAtAWallOfTheSameMesh) {
  Lab lab(plane);
  Object floor = floor_mesh(1, 0.5);
  const auto first = static_cast<std::uint32_t>(floor.points.size());
  floor.points.insert(floor.points.end(), {{-2, 30, 0}, {2, 30, 0}, {0, 30, 5}});
  floor.triangles.insert(floor.triangles.end(), {first, first + 1, first + 2});
  lab.world.add(floor);
  const ObjectId ball =
      lab.world.add({.motion = at({0.1, 0, 1.3}, {0, 21, 0}), .mass = 1, .radius = 0.3, .rolling_resistance = 0});
  lab.run(1.4, [&] { ASSERT_NEAR(lab.point(ball).z, 1.3, 0.001); });
  lab.run(2, [&] { ASSERT_LT(lab.point(ball).y, 29.71); });
}

TEST(Contacts, AGrazingHitAtAnySpeedGlancesOff) {
  for (const double speed : {150.0, 3000.0}) {
    Lab lab(plane);
    const ObjectId id =
        lab.world.add({.motion = at({0, -4e4, 5}, {0, speed, -0.1 * speed}), .mass = 1, .friction = 0.1});
    lab.run(0.5, [&] { ASSERT_GT(lab.point(id).z, 0.45); });
    EXPECT_NEAR(lab.velocity(id).y, 0.99 * speed, 0.005 * speed);
  }
}

TEST(Contacts, ALightBoxHoldsUpOneAThousandOrAHundredThousandTimesAsHeavy) {
  for (const double ratio : {1e3, 1e5}) {
    Lab lab(plane);
    const ObjectId light = lab.world.add({.motion = at({0, 0, 0.5}), .mass = 1, .size = {1, 1, 1}});
    const ObjectId heavy = lab.world.add({.motion = at({0.05, 0, 1.7}), .mass = ratio, .size = {1, 1, 1}});
    lab.run(4, [&] { ASSERT_GT(lab.point(heavy).z, 1.48) << ratio; });
    EXPECT_THAT(lab.point(light), IsNear(Vec3{0, 0, 0.5}, 0.01)) << ratio;
    EXPECT_THAT(lab.point(heavy), IsNear(Vec3{0.05, 0, 1.5}, 0.01)) << ratio;
    EXPECT_TRUE(lab.world.state(heavy).asleep);
  }
}

TEST(Contacts, ATowerOfFortyBoxesStandsAndSleeps) {
  Lab lab(earth);
  const Ground ground = lab.world.ground();
  ObjectId top;
  for (int k = 0; k < 40; ++k)
    top = lab.world.add({.motion = ground.motion({30, 40}, 0.5 + 1.001 * k), .mass = 10, .size = {1, 1, 1}});
  lab.world.advance(30);
  EXPECT_LT(length(lab.motion(top).position - ground.position({30, 40}, 39.5)), 0.03);
  EXPECT_TRUE(lab.world.state(top).asleep);
}

TEST(Contacts, FrictionHoldsABoxOnATurntableUntilItIsTooFast) {
  for (const double rate : {60.0, 130.0}) {
    Lab lab(plane);
    const Vec3 spin{0, 0, rate};
    const ObjectId table = lab.world.add({.motion = {.position = Position{} + Vec3{0, 0, 1}, .angular_velocity = spin},
                                          .mobility = Mobility::kinematic,
                                          .form = Form::cylinder,
                                          .radius = 4,
                                          .height = 0.2});
    const ObjectId box =
        lab.world.add({.motion = lab.world.motion_on(table, at({2, 0, 0.35})), .mass = 5, .size = {0.5, 0.5, 0.5}});
    lab.world.advance(60);
    if (std::pow(rate * pi / 180, 2) * 2 < 0.7 * g) {
      EXPECT_THAT(lab.point_on(table, box), IsNear(Vec3{2, 0, 0.35}, 0.01));
    } else {
      EXPECT_NEAR(lab.point(box).z, 0.25, 0.01);
    }
  }
}

TEST(Contacts, AHeapOnOneSpotComesApart) {
  Lab lab(plane);
  std::vector<ObjectId> ids(200);
  for (ObjectId& id : ids) id = lab.world.add({.motion = at({0, 0, 1}), .mass = 1});
  lab.world.advance(3);
  for (const ObjectId& id : ids) {
    ASSERT_GT(lab.world.nearest(lab.motion(id).position, 2).back().distance, 0.95);
    ASSERT_LT(length(lab.velocity(id)), 15);
  }
}

TEST(Shapes, ACylinderRollsDownARampAtTwoThirdsOfTheRateOfSliding) {
  for (const bool on_ground : {true, false}) {
    Lab lab(plane +
            (on_ground ? "layer = [{ kind = 'flatten', path = [[0, -50, 60], [0, 50, 40]], width = 60 }]" : ""));
    const double angle = std::atan(0.2);
    const Quat tilt = lab.world.ground().rotation({}, {.pitch = -angle * 180 / pi});
    if (!on_ground)
      lab.world.add({.motion = {.position = Position{} + Vec3{0, 0, 50} + tilt * Vec3{0, 0, -1}, .rotation = tilt},
                     .size = {20, 80, 2}});
    const ObjectId id = lab.world.add({.motion = {.position = Position{} + Vec3{0, 0, 50} + tilt * Vec3{0, 0, 0.5},
                                                  .rotation = lab.world.ground().rotation({}, {.roll = 90})},
                                       .mass = 30,
                                       .form = Form::cylinder,
                                       .height = 1,
                                       .rolling_resistance = 0});
    lab.world.advance(4);
    EXPECT_NEAR(length(lab.velocity(id)), 4 * g * std::sin(angle) * 2 / 3, 0.03) << on_ground;
    EXPECT_NEAR(lab.point(id).x, 0, 0.02);
  }
}

TEST(Shapes, AHullRestsOnItsFaceAndIsHitWhereItIs) {
  Lab lab(plane);
  const ObjectId id = lab.world.add({.motion = at({0, 0, 1}), .mass = 50, .points = wedge});
  lab.world.advance(4);
  EXPECT_THAT(lab.point(id), IsNear(Vec3{}, 0.005));
  EXPECT_TRUE(lab.world.state(id).asleep);
  const Hit hit = lab.world.cast({Position{} + Vec3{0.5, 0.5, 9}, {0, 0, -1}});
  EXPECT_NEAR(hit.distance, 9 - 0.75, 0.005);
  EXPECT_THAT(hit.normal, IsNear(Vec3{0, -1, 2} * (1 / std::sqrt(5)), 0.005));
}

TEST(Shapes, ACompoundTurnsAboutItsCenterOfMassAndShedsAPartWithItsMomentum) {
  Lab lab(plane + "gravity = 0");
  const ObjectId id =
      lab.world.add({.motion = {.position = Position{} + Vec3{0, 0, 50}, .angular_velocity = {0, 0, 90}},
                     .parts = {{.mass = 30}, {.position = {4, 0, 0}, .mass = 10, .name = "tank"}}});
  EXPECT_EQ(lab.world.state(id).mass, 40);
  lab.world.advance(2);
  EXPECT_THAT(lab.point(id), IsNear(Vec3{2, 0, 50}, 1e-3));

  const ObjectId tank = lab.world.add(lab.world.remove_part(id, 1));
  EXPECT_EQ(lab["tank"], tank);
  EXPECT_THAT(lab.point(tank), IsNear(Vec3{-2, 0, 50}, 1e-3));
  EXPECT_THAT(lab.velocity(tank), IsNear(Vec3{0, -1.5 * pi, 0}, 1e-3));
  EXPECT_THAT(lab.velocity(id) * 30 + lab.velocity(tank) * 10, IsNear(Vec3{}, 1e-6));
  EXPECT_THAT(refusal_of([&] { lab.world.remove_part(id, 0); }), HasSubstr("last part"));

  EXPECT_EQ(lab.world.add_part(tank, {.position = {0, 0, 3}, .points = wedge, .mass = 5}), 1);
  EXPECT_EQ(lab.world.state(tank).mass, 15);
  EXPECT_EQ(lab.world.cast({lab.motion(tank).position + Vec3{0, 0, 9}, {0, 0, -1}}).distance < 6, true);
}

TEST(Shapes, AnObjectThatGrowsOrGetsHeavierActsSoAtOnce) {
  Lab lab(plane);
  const ObjectId box = lab.world.add({.motion = at({0, 0, 0.5}), .mass = 10, .size = {1, 1, 1}});
  const ObjectId load = lab.world.add({.motion = at({0, 0, 1.25}), .mass = 1, .size = {0.5, 0.5, 0.5}});
  lab.world.advance(3);
  Object taller = lab.world.object(box);
  taller.size.z = 1.2;
  lab.world.change(box, taller);
  lab.world.advance(3);
  EXPECT_NEAR(lab.point(load).z, 1.45, 0.002);
  lab.world.set_mass(load, 4);
  lab.world.apply_impulse(load, {{0, 0, 8}});
  EXPECT_NEAR(lab.velocity(load).z, 2, 1e-9);
}

TEST(Queries, LayersChooseWhatCollidesAndWhatRaysHit) {
  Lab lab(plane);
  const ObjectId shelf = lab.world.add({.motion = at({0, 0, 2}), .size = {9, 9, 0.2}, .layer = 3});
  const ObjectId held = lab.world.add({.motion = at({-2, 0, 4}), .mass = 1});
  const ObjectId dropped = lab.world.add({.motion = at({2, 0, 4}), .mass = 1, .collides_with = ~(1U << 3)});
  lab.world.advance(3);
  EXPECT_NEAR(lab.point(held).z, 2.6, 0.002);
  EXPECT_NEAR(lab.point(dropped).z, 0.5, 0.002);
  EXPECT_EQ(lab.world.cast({.origin = Position{} + Vec3{2, 0, 9}, .direction = {0, 0, -1}}).object, shelf);
  EXPECT_EQ(lab.world.cast({.origin = Position{} + Vec3{2, 0, 9}, .direction = {0, 0, -1}, .layers = 1}).object,
            dropped);
}

TEST(Queries, ATriggerReportsWhatEntersAndLeavesAtAnySpeedAndStopsNothing) {
  for (const Mobility mobility : {Mobility::dynamic, Mobility::kinematic, Mobility::flyer}) {
    for (const double speed : {4.0, 2000.0}) {
      Lab lab(plane + "gravity = 0");
      const ObjectId gate = lab.world.add({.motion = at({0, 4, 5}), .size = {3, 1, 3}, .trigger = true});
      const ObjectId id = lab.world.add({.motion = at({0, 0, 5}, {0, speed, 0}),
                                         .mobility = mobility,
                                         .mass = mobility == Mobility::dynamic ? 1.0 : 0.0});
      if (mobility == Mobility::flyer) lab.world.set_control(id, {{0, speed, 0}});
      const std::vector<ContactEvent> events = lab.world.advance(2);
      ASSERT_EQ(events.size(), 2);
      EXPECT_TRUE(events[0].began && !events[1].began && events[0].trigger && events[1].trigger);
      EXPECT_EQ(std::pair(events[0].first, events[0].second), std::pair(id, gate));
      EXPECT_NEAR(events[0].time, 3 / speed, 1.1 * step);
      EXPECT_NEAR(events[1].time, 5 / speed, 2.1 * step);
      EXPECT_NEAR(lab.point(id).y, 2 * speed, 1e-3);
      EXPECT_FALSE(lab.world.cast({Position{} + Vec3{0, -9, 6}, {0, 1, 0}}));
    }
  }
}

TEST(Queries, WithinAndOverlappingGoByShapes) {
  Lab lab(plane);
  const ObjectId floor = lab.world.add({.motion = at({0, 0, 1}), .size = {100, 100, 1}});
  const ObjectId ramp = lab.world.add({.motion = at({40, 0, 1.5}), .points = wedge, .layer = 1});
  const auto within = [&](const Vec3& center, double radius) { return lab.world.within(Position{} + center, radius); };
  ASSERT_EQ(within({30, 30, 2}, 0.6).size(), 1);
  EXPECT_EQ(within({30, 30, 2}, 0.6)[0].id, floor);
  EXPECT_TRUE(within({30, 30, 2}, 0.4).empty());
  using testing::ElementsAre;
  EXPECT_THAT(lab.world.overlapping({.motion = at({40, 0.5, 2}), .size = {0.2, 0.2, 1.1}}), ElementsAre(floor, ramp));
  EXPECT_THAT(lab.world.overlapping({.motion = at({40, 0.5, 2}), .size = {0.2, 0.2, 1.1}, .collides_with = 2}),
              ElementsAre(ramp));
  EXPECT_THAT(lab.world.overlapping({.motion = at({40, -0.5, 2.3}), .radius = 0.3}), ElementsAre());
}

TEST(Steps, InterpolatedPosesAreSmoothAtAnyFrameRate) {
  Lab lab(plane + "gravity = 0");
  const ObjectId id = lab.world.add(
      {.motion = {.position = Position{} + Vec3{0, 0, 9}, .velocity = {6, 0, 0}, .angular_velocity = {0, 0, 30}},
       .mass = 1});
  lab.world.advance(step);
  for (int frame = 1; frame <= 100; ++frame) {
    lab.world.advance(1.0 / 144);
    const Motion shown = lab.world.interpolated(id);
    ASSERT_NEAR((shown.position - Position{}).x, 6.0 * frame / 144, 1e-4);
    ASSERT_NEAR(2 * std::asin(shown.rotation.z), pi / 6 * frame / 144, 1e-5);
  }
}

TEST(Steps, ACallbacksForcesActInEachStepHoweverTheHostCutsUpTime) {
  std::vector<Position> ends;
  for (const int frames : {1, 7, 600}) {
    Lab lab(plane + "gravity = 0");
    const ObjectId id = lab.world.add({.motion = at({1, 0, 9}), .mass = 2});
    const auto spring = [&](double /*seconds*/) {
      lab.world.apply_force(id, {{-2 * pi * pi * lab.point(id).x / 4 - lab.velocity(id).x, 0, 0}});
    };
    for (int frame = 0; frame < frames; ++frame) lab.world.advance(2.0 / frames, spring);
    EXPECT_NEAR(lab.point(id).x, -std::exp(-0.5), 0.03);
    ends.push_back(lab.motion(id).position);
    EXPECT_THAT(refusal_of([&] { lab.world.advance(1, [&](double) { lab.world.advance(1); }); }),
                HasSubstr("advancing already"));
    EXPECT_NO_THROW(lab.world.advance(1));
  }
  EXPECT_THAT(ends, testing::Each(ends.front()));
}

}  // namespace
}  // namespace stillpoint::test
