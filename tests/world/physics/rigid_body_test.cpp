#include "support/errors.h"
#include "world/physics/scene.h"

namespace stillpoint::engine::test {
namespace {

TEST(RigidBodies, RestWithinCentimetersOfTheTrueGroundAllOverThePresets) {
  for (const std::string_view name : std::span(preset_names).first(body_presets)) {
    Scene scene(open_world(std::string(name)));
    Random random(4);
    std::vector<ObjectId> ids;
    for (int k = 0; k < 24; ++k) {
      const double size = std::array{0.1, 0.5, 1.0, 3.0}[k / 3 % 4];
      Object object = k % 3 == 0 ? ball(size / 2) : box(glm::dvec3(1, 1.5, 0.6) * size, Mobility::dynamic);
      if (k % 3 == 2)
        object = {.shape = {.form = Form::capsule, .radius = size / 4, .height = size},
                  .mobility = Mobility::dynamic,
                  .mass = 5};
      object.material.rolling_resistance = 0.5;
      const Coordinates where = k < 6 ? scene.world.viewpoints.front().place.where : scene.random_land(random);
      ids.push_back(scene.add({where.lat + (k < 6 ? k * (scene.shape().flat() ? 5 : 2e-4) : 0), where.lon}, 1 + size,
                              object, {random.between(0, 360), random.between(-40, 40), random.between(-40, 40)}));
    }
    scene.simulation.advance(15);
    int asleep = 0;
    for (const ObjectId& id : ids) {
      if (!scene.simulation.is_asleep(id)) continue;
      ++asleep;
      EXPECT_NEAR(scene.clearance(id), 0, 0.03 + 0.015 * scene.at(id).bounding_radius()) << name << " " << id.serial;
    }
    // The rest are on slopes too steep to rest on.
    EXPECT_GE(asleep, 20) << name;
  }
}

TEST(RigidBodies, SpheresFiredAtARidgeAtAnySpeedNeverEnterIt) {
  for (const double speed : {1.0, 1e3, 1e5}) {
    for (const double radius : {0.01, 0.5, 5.0}) {
      Scene scene(std::string("radius = 6371000\n") + ridge);
      const ObjectId id = scene.add({0, -(51 + radius + speed / 20) / 111195}, radius + (speed > 1 ? 40 : 0),
                                    ball(radius, {speed, 0, 0}));
      // A fast one is deflected up the slope, and flies over the crest.
      scene.run(12, [&] {
        ASSERT_TRUE(scene.point(id).y < 0 || scene.point(id).x > 6371090) << speed << " " << radius;
        ASSERT_GT(scene.above_ground(id), radius / 2) << speed << " " << radius;
        if (scene.point(id).y > 0) scene.simulation.place(id, {}, {Position{} + glm::dvec3(6371200, -900, 0)});
      });
    }
  }
}

TEST(RigidBodies, NothingFastEntersRealMountains) {
  const Coordinates valley = open_world("earthlike").find_viewpoint("valley").place.where;
  for (const double speed : {30.0, 1e3, 1e5}) {
    Scene scene(open_world("earthlike"));
    std::vector<ObjectId> ids;
    for (int k = 0; k < 8; ++k) {
      const glm::dvec3 velocity = local_direction(45 * k, -3) * speed;
      ids.push_back(scene.add({valley.lat + k * 1e-4, valley.lon}, 20,
                              k % 2 == 0 ? ball(0.3, velocity) : box({1, 2, 0.5}, Mobility::dynamic, velocity)));
    }
    std::map<ObjectId, glm::dvec3> last;
    scene.run(3, [&] {
      for (const ObjectId& id : ids) {
        const glm::dvec3 from = last.try_emplace(id, scene.point(id)).first->second;
        for (int k = 1; k <= 8; ++k)
          ASSERT_GT(scene.above_ground(glm::mix(from, scene.point(id), k / 8.0)), 0.1) << speed;
        last[id] = scene.point(id);
      }
    });
  }
}

TEST(RigidBodies, FastObjectsStopAtThinWallsAndTransferTheirMomentum) {
  for (const double speed : {5.0, 1e3, 1e5}) {
    Scene scene("size = 1e6\ngravity = 0\n");
    scene.add({10, 0}, 50, box({0.02, 20, 20}, Mobility::fixed));
    const ObjectId bullet = scene.add({0, 0}, 50, ball(0.01, {speed, 0, 0}));
    const ObjectId brick = scene.add({0, 5}, 50, box({0.2, 0.1, 0.1}, Mobility::dynamic, {speed, 0, 0}), {30, 20, 10});
    const ObjectId shot = scene.add({0, 100}, 50, ball(0.01, {speed, 0, 0}));
    const ObjectId target = scene.add({5, 100}, 50, box({0.1, 1, 1}, Mobility::dynamic, {}, 9));
    scene.run(3, [&] {
      ASSERT_LT(scene.point(bullet).x, 10) << speed;
      ASSERT_LT(scene.point(brick).x, 10) << speed;
      ASSERT_LT(scene.point(shot).x, scene.point(target).x) << speed;
    });
    EXPECT_NEAR(scene.at(target).motion.velocity.x, speed / 10, speed / 1000);
  }
}

TEST(RigidBodies, AStackStandsAndSleepsOnBothSidesOfAPlanetAndFallsWhenItsBaseGoes) {
  Scene scene("radius = 6371000\n");
  std::vector<ObjectId> ids;
  for (const Coordinates& where : {Coordinates{30, 40}, Coordinates{-30, -140}}) {
    for (int k = 0; k < 5; ++k)
      ids.push_back(scene.add(where, 0.5 + k * 1.001, box({1, 1, 1}, Mobility::dynamic), {k * 10.0}));
  }
  scene.simulation.advance(5);
  for (std::size_t k = 0; k < ids.size(); ++k) {
    EXPECT_NEAR(scene.above_ground(ids[k]), 0.5 + k % 5, 0.01);
    EXPECT_TRUE(scene.simulation.is_asleep(ids[k]));
  }
  EXPECT_EQ(scene.simulation.collider_tiles(), 0);
  scene.simulation.remove(ids[0]);
  scene.simulation.advance(3);
  EXPECT_NEAR(scene.above_ground(ids[4]), 3.5, 0.01);
}

TEST(RigidBodies, SlideAndRollAsTheTextbookHasIt) {
  Scene scene("size = 1e4\n");
  const ObjectId crate = scene.add({0, 0}, 0.25, box({1, 1, 0.5}, Mobility::dynamic, {7, 7, 0}), {20});
  Object smooth = ball(0.5, {21, 0, 0});
  smooth.material.rolling_resistance = 0;
  const ObjectId rolling = scene.add({0, 50}, 0.5, smooth);
  scene.run(4, [&] { ASSERT_NEAR(scene.point(rolling).z, 0.5, 0.001); });
  EXPECT_NEAR(glm::length(glm::dvec2(scene.point(crate))), 98 / (2 * 0.7 * 9.81), 0.15);
  EXPECT_NEAR(scene.at(rolling).motion.velocity.x, 15, 0.01);
}

TEST(RigidBodies, CollidersAreDroppedBehindWhatMoves) {
  Scene scene("size = 1e5\nlayer = [{ wavelength = 4, amplitude = 0.02 }]");
  const ObjectId id = scene.add({0, 0}, 0.6, ball(0.5, {5, 0, 0}));
  scene.simulation.set_thrust(id, {{0.6, 0, 0}});
  scene.simulation.advance(3);
  const std::size_t early = scene.simulation.collider_tiles();
  scene.simulation.advance(30);
  EXPECT_GT(scene.point(id).x, 60);
  EXPECT_GT(early, 0);
  EXPECT_LT(scene.simulation.collider_tiles(), 3 * early);
}

TEST(RigidBodies, ABounceKeepsItsShareOfTheSpeedAndIsReported) {
  Scene scene("size = 1000\n");
  Object rubber = ball(0.5, {}, 2);
  rubber.material.restitution = 0.8;
  const ObjectId id = scene.add({3, 4}, 5.5, rubber);
  std::vector<ContactEvent> events;
  double highest = 0;
  scene.run(2.2, [&] {
    events.insert(events.end(), scene.simulation.events().begin(), scene.simulation.events().end());
    if (!events.empty()) highest = std::max(highest, scene.point(id).z - 0.5);
  });
  EXPECT_NEAR(highest, 5 * 0.64, 0.05);
  ASSERT_EQ(events.size(), 2);
  EXPECT_TRUE(events[0].began && !events[1].began);
  EXPECT_EQ(events[0].first, id);
  EXPECT_FALSE(events[0].second);
  EXPECT_NEAR(seconds_of(events[0].time), std::sqrt(10 / 9.81), 0.04);
  EXPECT_NEAR(events[0].impulse, 2 * 1.8 * std::sqrt(10 * 9.81), 0.5);
  EXPECT_LT(glm::distance(events[0].position - Position{}, {3, 4, 0}), 0.02);
}

TEST(RigidBodies, AContactLastsThroughSleepAndEndsWithTheObject) {
  Scene scene("size = 1000\n");
  const ObjectId table = scene.add({0, 0}, 1, box({2, 2, 0.1}, Mobility::fixed));
  const ObjectId cup = scene.add({0, 0}, 1.3, box({0.1, 0.1, 0.1}, Mobility::dynamic));
  scene.simulation.advance(5);
  ASSERT_EQ(scene.simulation.events().size(), 1);
  EXPECT_EQ(scene.simulation.events()[0].second, table);
  EXPECT_TRUE(scene.simulation.is_asleep(cup));
  scene.simulation.remove(table);
  scene.simulation.step();
  ASSERT_EQ(scene.simulation.events().size(), 1);
  EXPECT_FALSE(scene.simulation.events()[0].began);
}

TEST(RigidBodies, ALiftWakesAndCarriesACrateAndStopsWhereItWasSent) {
  Scene scene("size = 1000\n");
  const ObjectId lift = scene.add({0, 0}, 1, box({3, 3, 0.2}, Mobility::kinematic));
  const ObjectId crate = scene.add({0, 0}, 1.6, box({1, 1, 1}, Mobility::dynamic));
  scene.simulation.advance(3);
  ASSERT_TRUE(scene.simulation.is_asleep(crate));
  const Position top = Position{} + glm::dvec3(2, 0, 6);
  scene.simulation.move_to(lift, top, rotation_by({0, 0, 1}), 5);
  scene.simulation.advance(8);
  EXPECT_EQ(scene.at(lift).motion.position, top);
  EXPECT_LT(glm::distance(scene.point(crate), {2, 0, 6.6}), 0.1);
  EXPECT_NEAR(rotation_vector(scene.at(crate).motion.rotation).z, 1, 0.05);
  EXPECT_TRUE(scene.simulation.is_asleep(lift) && scene.simulation.is_asleep(crate));
}

TEST(RigidBodies, WhatIsPlacedUndergroundComesUpAndFollowsEdits) {
  Scene scene("radius = 6371000\nlayer = [{ kind = 'flatten', at = [0, 0], radius = 500, height = 20 }]");
  const std::array ids{scene.add({0, 0}, -300, ball(0.5)),
                       scene.add({0, 1e-4}, -6371020, box({1, 1, 1}, Mobility::dynamic)),
                       scene.add({0, 2e-4}, 0.2, box({1, 1, 1}, Mobility::dynamic))};
  for (const double height : {20.0, 35.0, 31.0}) {
    scene.world.flatten(0, {{{{0, 0}, height}}, {.radius = 100}});
    scene.simulation.advance(4);
    for (const ObjectId& id : ids) {
      EXPECT_NEAR(scene.above_ground(id), 0.5, 0.002) << height;
      EXPECT_TRUE(scene.simulation.is_asleep(id));
    }
  }
}

TEST(RigidBodies, BadInputIsRejectedAndChangesNothing) {
  Scene scene("size = 1000\n");
  Simulation& simulation = scene.simulation;
  const ObjectId id = scene.add({0, 0}, 9, ball(1));
  const ObjectId gone = scene.add({0, 0}, 19, ball(1));
  simulation.remove(gone);
  EXPECT_THAT(error_of([&] { simulation.remove(gone); }), HasSubstr("no object"));
  EXPECT_THAT(error_of([&] { simulation.add(ball(NAN)); }), HasSubstr("the radius is nan"));
  EXPECT_THAT(error_of([&] { simulation.add(ball(1, {1e9, 0, 0})); }), HasSubstr("the velocity"));
  EXPECT_THAT(error_of([&] { simulation.add(ball(1, {}, 0)); }), HasSubstr("needs a mass"));
  EXPECT_THAT(error_of([&] { simulation.add({.frame = {3}}); }), HasSubstr("no body 3"));
  EXPECT_THAT(error_of([&] { simulation.place(id, {}, {.rotation = {0, 0, 0, 0}}); }), HasSubstr("quaternion"));
  EXPECT_THAT(error_of([&] { simulation.set_thrust(id, {{NAN, 0, 0}}); }), HasSubstr("the force"));
  EXPECT_THAT(error_of([&] { simulation.set_control(id, {}); }), HasSubstr("only for a walker or a flyer"));
  for (const double seconds : {-1.0, 1e9, double{NAN}})
    EXPECT_THAT(error_of([&] { simulation.advance(seconds); }), HasSubstr("0 to 86400"));
  simulation.advance(1);
  EXPECT_EQ(scene.world.objects.all().size(), 1);
  EXPECT_NEAR(scene.point(id).z, 9 - 9.81 / 2, 1e-4);
}

TEST(RigidBodies, ExtremesWithinTheLimitsStayFinite) {
  Scene scene("radius = 100\nday = 20\nlayer = [{ amplitude = 5 }, { kind = 'stones' }]");
  Random random(8);
  const auto scale = [&](double low, double high) { return low * std::pow(high / low, random.between(0, 1)); };
  for (int k = 0; k < 30; ++k) {
    const glm::dvec3 velocity = local_direction(random.between(0, 360), random.between(-90, 90)) * scale(1e-3, 9e7);
    const double mass = scale(1e-6, 1e15);
    Object object = k % 2 == 0 ? ball(scale(1e-3, 20), velocity, mass)
                               : box({scale(1e-3, 40), scale(1e-3, 40), 1}, Mobility::dynamic, velocity, mass);
    object.material.restitution = k % 3 / 2.0;
    const ObjectId id = scene.add({random.between(0, 9), 0}, random.between(-5, 5), object);
    if (k % 5 == 0) scene.simulation.set_thrust(id, {glm::dvec3(1e23), glm::dvec3(1e23)});
  }
  scene.simulation.advance(1);
  for (const auto& [id, object] : scene.world.objects.all()) {
    EXPECT_LE(glm::length(object.motion.velocity), 1.01 * Object::max_speed);
    EXPECT_NEAR(glm::length(object.motion.rotation), 1, 1e-6);
  }
}

TEST(RigidBodies, AnEventHasTheWholeImpulseAndItsTruePlaceWhereverInAStepItFalls) {
  for (const double start : {0.0, 0.05, 0.11, 0.15}) {
    for (const double speed : {10.0, 900.0}) {
      Scene scene("size = 1000\ngravity = 0");
      scene.add({3, 0}, 50, box({1, 2, 2}, Mobility::dynamic, {}, 1e4));
      scene.add({start, 0.8}, 50.7, ball(0.02, {speed, 0, 0}, 0.01));
      scene.simulation.advance(0.3);
      const ContactEvent& event = scene.simulation.events().at(0);
      EXPECT_NEAR(event.impulse, 0.01 * speed, 1e-4 * speed);
      EXPECT_LT(glm::distance(event.position - Position{}, {2.5, 0.8, 50.7}), 0.025);
    }
  }
}

TEST(RigidBodies, NothingIsHitThroughTheGroundNorKnockedThroughAWall) {
  Scene scene(
      "size = 1000\ngravity = 0\nlayer = [{ kind = 'flatten', at = [3, 0], radius = 1, falloff = 0.5, height = 9 }]");
  const ObjectId hidden = scene.add({10, 0}, 2, ball(1));
  scene.add({0, 0}, 2, ball(0.02, {1000, 0, 0}));
  const ObjectId struck = scene.add({1, 50}, 5, ball(0.1));
  scene.add({1.6, 50}, 5, box({0.02, 9, 9}, Mobility::fixed));
  scene.add({0.5, 50}, 5, ball(0.1, {200, 0, 0}, 20));
  scene.run(1, [&] { ASSERT_LT(scene.point(struck).x, 1.6); });
  EXPECT_EQ(scene.point(hidden), glm::dvec3(10, 0, 2));
}

TEST(RigidBodies, AStackRisesWholeWithItsPad) {
  for (const double height : {0.3, 1.0, 2.0, 5.0}) {
    Scene scene("size = 1000");
    std::vector<ObjectId> ids(4);
    for (int k = 0; k < 4; ++k) ids[k] = scene.add({0, 0}, 0.5 + k, box({1, 1, 1}, Mobility::dynamic));
    scene.simulation.advance(3);
    scene.world.flatten(0, {{{{0, 0}, height}}, {.radius = 9}});
    scene.simulation.advance(3);
    for (int k = 0; k < 4; ++k) EXPECT_LT(glm::distance(scene.point(ids[k]), {0, 0, height + 0.5 + k}), 0.01) << height;
  }
}

TEST(RigidBodies, AGhostHoldsUpAnyLoadHoweverLightItIs) {
  Scene scene("size = 1000");
  Object shelf = box({4, 4, 1}, Mobility::dynamic, {}, 1);
  shelf.network.ghost = true;
  scene.add({0, 0}, 5, shelf);
  const ObjectId load = scene.add({0, 0}, 6, ball(0.5, {}, 1000));
  scene.simulation.advance(2);
  EXPECT_NEAR(scene.point(load).z, 6, 0.01);
}

TEST(RigidBodies, APlanesRimIsAWallFromOutside) {
  Scene scene("size = 100");
  Object stray = ball(0.5, {0, -5, 0});
  stray.motion.position = Position{} + glm::dvec3(0, 60, 0);
  const ObjectId id = scene.simulation.add(stray);
  scene.simulation.advance(4);
  EXPECT_NEAR(scene.point(id).z, -9.81 * 8, 0.01);
  EXPECT_GT(scene.point(id).y, 50);
}

TEST(RigidBodies, AHugeBallHalfInTheGroundComesOutAtABoundedCost) {
  Scene scene("radius = 6371000\nlayer = [{ kind = 'ridged', wavelength = 5000, amplitude = 300 }]");
  const ObjectId id = scene.add({0, 0}, 6000, ball(20000));
  scene.run(0.1, [&] { ASSERT_LT(scene.simulation.collider_tiles(), 200000); });
  EXPECT_GT(scene.above_ground(id), 18000);
}

}  // namespace
}  // namespace stillpoint::engine::test
