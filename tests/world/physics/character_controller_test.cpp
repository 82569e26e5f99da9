#include <fmt/format.h>

#include "world/physics/scene.h"

namespace stillpoint::engine::test {
namespace {

/// A plane that is level to the south, and rises to the north of y = 0 by `rise` over `run`.
std::string ramp(double rise, double run) {
  return fmt::format(
      "size = 1000\nlayer = [{{ kind = 'flatten', path = [[0, -400, 0], [0, 0, 0]], width = 0 }}, "
      "{{ kind = 'flatten', path = [[0, 0, 0], [0, {}, {}]], width = 200 }}]",
      run, rise);
}

TEST(Walker, KeepsItsFeetWithinACentimeterOfTheGroundOnThePresets) {
  for (const std::string_view name : std::span(preset_names).first(body_presets)) {
    // The scatter is removed, so that there are no rocks to step on and no trees in the way.
    std::string text(preset_text(name));
    const std::size_t scatter = text.find("[[body.scatter]]");
    Scene scene(world_from(text.erase(scatter, text.find("[[viewpoint]]") - scatter)));
    Random random(2);
    std::map<ObjectId, glm::dvec3> starts;
    for (int k = 0; k < 20; ++k) {
      const Coordinates where = k == 0 ? scene.world.viewpoints.front().place.where : scene.random_land(random);
      const ObjectId id = scene.add(where, 0, walker(1.5), {random.between(0, 360)});
      starts[id] = scene.point(id);
    }
    int airborne = 0;
    scene.run(10, [&] {
      for (const auto& [id, start] : starts) {
        ASSERT_GT(scene.above_ground(id), -0.001);
        if (scene.above_ground(id) > 0.01) ++airborne;
        ASSERT_TRUE(scene.above_ground(id) < 0.001 || scene.simulation.ground_state(id) == Footing::none);
      }
    });
    EXPECT_EQ(airborne, 0) << name;
    EXPECT_GE(
        std::ranges::count_if(
            starts, [&](const auto& start) { return glm::distance(scene.point(start.first), start.second) > 13; }),
        17)
        << name;
  }
}

TEST(Walker, TakesTheSamePathOnASpinningPlanetAt0And50Au) {
  const std::string planet =
      "radius = 6371000\nday = 20000\ntilt = 30\nlayer = [{ kind = 'ridged', wavelength = 300, amplitude = 30 }, { "
      "kind = 'stones' }]\n";
  Scene at_origin(planet);
  Scene placed(planet + "position = [7.5e12, 0, 0]");
  Scene orbiting("name = 'sun'\nradius = 1e8\n[[body]]\nparent = 'sun'\norbit = { semi_major_axis = 7.5e12 }\n" +
                 planet);
  std::vector<std::vector<Position>> paths;
  for (Scene* scene : {&at_origin, &placed, &orbiting}) {
    const ObjectId id = scene->add({40, 9}, 1, walker(2));
    std::vector<Position>& path = paths.emplace_back();
    scene->run(20, [&] {
      path.push_back(scene->at(id).motion.position);
      scene->simulation.set_control(id, {{0, 2, 0}, 0.05, path.size() % 200 == 0 ? 4.0 : 0.0});
    });
  }
  EXPECT_GT(glm::length(paths[0].back() - paths[0].front()), 15);
  EXPECT_TRUE(paths[0] == paths[1] && paths[0] == paths[2]);
}

TEST(Walker, GoesStraightOverAPoleTheAntimeridianAndACubesCorner) {
  for (const Coordinates& where : {Coordinates{89.9999, 10}, Coordinates{-0.0001, 180}, Coordinates{35.2643, 45}}) {
    Scene scene("shape = 'wgs84'\nlayer = [{ wavelength = 100, amplitude = 1 }]");
    const ObjectId id = scene.add(where, 0, walker(2));
    const glm::dvec3 start = scene.point(id);
    const glm::dvec3 north = scene.shape().body_from_local(where)[1];
    scene.run(12, [&] { ASSERT_NEAR(scene.above_ground(id), 0, 0.001); });
    EXPECT_NEAR(glm::dot(scene.point(id) - start, north), 24, 0.06);
  }
}

TEST(Walker, CreepsAMillimeterASecond) {
  Scene scene("radius = 6371000");
  const ObjectId id = scene.add({20, 30}, 0, walker(0.001), {45});
  const glm::dvec3 start = scene.point(id);
  scene.simulation.advance(60);
  EXPECT_NEAR(glm::distance(scene.point(id), start), 0.06, 0.0001);
}

TEST(Walker, ClimbsUpToItsSlopeLimitAndNoSteeperEvenAslantOrJumping) {
  for (const double limit : {25.0, 45.0, 60.0}) {
    for (const double slope : {limit - 2, limit + 2}) {
      for (const double heading : {0.0, 60.0}) {
        Scene scene(ramp(100 * std::tan(slope * radians_per_degree), 100));
        Object person = walker(2);
        person.walker_settings.max_slope = limit;
        const ObjectId id = scene.add({0, -1}, 0, person, {heading});
        scene.run(12, [&] { scene.simulation.set_control(id, {{0, 2, 0}, 0, slope > limit ? 3.0 : 0.0}); });
        if (slope < limit) {
          EXPECT_NEAR(scene.point(id).y, 24 * sin_cos(heading).cos - 1, 0.1) << slope << " " << heading;
        } else {
          EXPECT_LT(scene.point(id).z, 1.5) << slope << " " << heading;
        }
      }
    }
  }
}

TEST(Walker, SlidesDownWhatIsTooSteep) {
  Scene scene(ramp(170, 100));
  const ObjectId id = scene.add({0, 10}, 0, walker(0));
  scene.simulation.advance(1);
  EXPECT_EQ(scene.simulation.ground_state(id), Footing::sliding);
  EXPECT_NEAR(scene.above_ground(id), 0, 0.001);
  EXPECT_NEAR(glm::length(scene.at(id).motion.velocity), 9.81 * (1.7 - 0.7) / std::hypot(1, 1.7), 0.1);
  scene.simulation.advance(4);
  EXPECT_EQ(scene.simulation.ground_state(id), Footing::standing);
  EXPECT_LT(scene.point(id).z, 0.5);
}

TEST(Walker, StepsUpLedgesOfGroundAndOfObjectsAndJumpsOntoHigherOnes) {
  for (const bool of_ground : {true, false}) {
    for (const double height : {0.1, 0.38, 0.45, 0.9}) {
      SCOPED_TRACE(fmt::format("{} {}", of_ground, height));
      Scene scene("size = 1000");
      if (of_ground) {
        scene.world.flatten(0, {{{{0, 12}, height}}, {.radius = 10}});
      } else {
        scene.add({0, 12}, height / 2, box({20, 20, height}, Mobility::fixed));
      }
      const ObjectId id = scene.add({0, 0}, 0, walker(1.5));
      scene.simulation.advance(3);
      EXPECT_NEAR(scene.point(id).z, height < 0.4 ? height : 0, 0.002);
      EXPECT_NEAR(scene.point(id).y, height < 0.4 ? 4.5 : 1.65, 0.1);
      scene.simulation.set_control(id, {{0, 1.5, 0}, 0, 5});
      scene.simulation.advance(3);
      EXPECT_NEAR(scene.point(id).z, height, 0.002);
      EXPECT_EQ(scene.simulation.ground_state(id), Footing::standing);
      scene.simulation.advance(15);
      EXPECT_NEAR(scene.point(id).z, 0, 0.002);
    }
  }
}

TEST(Walker, ClimbsStairsAndRampsOfObjectsButNoSteepRamp) {
  Scene scene("size = 1000");
  for (int k = 0; k < 10; ++k) scene.add({0, 7 + 0.25 * k}, 0.1 + 0.2 * k, box({2, 10, 0.2}, Mobility::fixed));
  scene.add({10, 3}, 0, box({2, 20, 0.1}, Mobility::fixed), {.pitch = 30});
  scene.add({20, 3}, 0, box({2, 20, 0.1}, Mobility::fixed), {.pitch = 55});
  const std::array ids{scene.add({0, 0}, 0, walker(1.5)), scene.add({10, 0}, 0, walker(1.5)),
                       scene.add({20, 0}, 0, walker(1.5))};
  scene.simulation.advance(4);
  EXPECT_NEAR(scene.point(ids[0]).z, 2, 0.002);
  EXPECT_NEAR(scene.point(ids[1]).z, 3 * std::tan(pi / 6), 0.12);
  EXPECT_LT(scene.point(ids[2]).z, 0.01);
}

TEST(Walker, JumpsAsHighAsItsSpeedAllowsAndReportsItsLanding) {
  Scene scene("size = 1000\ngravity = 1.62");
  const ObjectId id = scene.add({0, 0}, 0, walker(0));
  scene.simulation.step();
  scene.simulation.set_control(id, {.jump = 3});
  double highest = 0;
  std::vector<ContactEvent> events;
  scene.run(5, [&] {
    highest = std::max(highest, scene.point(id).z);
    events.insert(events.end(), scene.simulation.events().begin(), scene.simulation.events().end());
  });
  EXPECT_NEAR(highest, 9 / (2 * 1.62), 0.001);
  ASSERT_EQ(events.size(), 2);
  EXPECT_NEAR(events[1].impulse, 80 * 3, 3);
}

TEST(Walker, FallsFromFarUpOntoTheGroundAndComesUpFromUnderIt) {
  Scene scene(open_world("moon"));
  Object falling = walker(0);
  falling.motion.velocity = {300, 0, -2000};
  const std::array ids{scene.add({5, 5}, 3000, falling), scene.add({9, 9}, -50, walker(0))};
  scene.run(6, [&] { ASSERT_GT(std::min(scene.above_ground(ids[0]), scene.above_ground(ids[1])), -0.001); });
  EXPECT_EQ(scene.simulation.ground_state(ids[1]), Footing::standing);
}

TEST(Walker, RidesALiftAndATurntable) {
  Scene scene("size = 1000");
  Object table = box({8, 8, 0.2}, Mobility::kinematic, {0, 0, 1});
  table.motion.spin = {0, 0, pi / 4};
  scene.add({0, 0}, 1, table);
  const ObjectId id = scene.add({2, 0}, 1.1, walker(0));
  scene.simulation.advance(4);
  EXPECT_LT(glm::distance(scene.point(id), {-2, 0, 5.1}), 0.1);
  EXPECT_EQ(scene.simulation.ground_state(id), Footing::standing);
}

TEST(Walker, IsPushedByWhatMovesIntoItAndPushesWhatIsLight) {
  for (const Mobility mobility : {Mobility::walker, Mobility::flyer}) {
    Scene scene("size = 1e4");
    const auto person = [&](double east, double speed) {
      Object object = walker(speed);
      object.mobility = mobility;
      return scene.add({east, 0}, mobility == Mobility::flyer ? 0.6 : 0, object);
    };
    const std::array people{person(0, 0), person(20, 0), person(40, 1), person(60, 1), person(80, 0)};
    const ObjectId door = scene.add({0, -2}, 1, box({3, 0.1, 2}, Mobility::kinematic, {0, 2, 0}));
    const ObjectId boulder = scene.add({20, -3}, 1, box({2, 2, 2}, Mobility::dynamic, {0, 12, 0}, 5000));
    const ObjectId crate = scene.add({40, 2}, 0.5, box({2, 2, 1}, Mobility::dynamic));
    scene.add({60, 2}, 1, box({3, 0.1, 2}, Mobility::fixed));
    const ObjectId train = scene.add({80, -50}, 1, box({3, 0.1, 2}, Mobility::kinematic, {0, 100, 0}));
    scene.run(4, [&] {
      ASSERT_GT(scene.point(people[0]).y, scene.point(door).y + 0.33);
      ASSERT_GT(scene.at(boulder)
                    .signed_distance(scene.point(people[1]) + scene.at(people[1]).shape_offset() - scene.point(boulder))
                    .distance,
                0.28);
      ASSERT_GT(scene.point(people[4]).y, scene.point(train).y + 0.3);
    });
    EXPECT_GT(scene.point(people[1]).y, 3);
    EXPECT_GT(scene.point(crate).y, 4);
    EXPECT_NEAR(scene.point(people[3]).y, 1.65, 0.002);
  }
}

TEST(Flyer, CannotEnterTheGroundAtAnySpeedAndSlidesAlongIt) {
  for (const double speed : {2.0, 60.0, 1e4}) {
    Scene scene(open_world("earthlike"));
    const Object flyer{.mobility = Mobility::flyer, .control = {{0, speed, 0}}};
    const ObjectId id = scene.add(scene.world.viewpoints.front().place.where, 1, flyer, {70, -20});
    const glm::dvec3 start = scene.point(id);
    int step = 0;
    scene.run(
        3, [&] { ASSERT_GT(++step % 6 == 0 ? scene.clearance(id) : scene.above_ground(id) - 0.5, -0.005) << speed; });
    EXPECT_GT(glm::distance(scene.point(id), start), std::min(speed, 60.0) / 2);
  }
}

TEST(Flyer, LevelFlightFollowsTheGlobe) {
  Scene scene("radius = 1000");
  const ObjectId id = scene.add({0, 0}, 50, {.mobility = Mobility::flyer, .control = {{0, 2 * pi * 1050 / 20, 0}}});
  const glm::dvec3 start = scene.point(id);
  scene.run(20, [&] { ASSERT_NEAR(scene.above_ground(id), 50, 0.05); });
  EXPECT_LT(glm::distance(scene.point(id), start), 0.2);
}

TEST(Walker, SleepsWhileIdleAndWakesForAnInputAPushOrAnEdit) {
  Scene scene("size = 1000");
  const std::array ids{scene.add({0, 0}, 0, walker(0)), scene.add({20, 0}, 0, walker(0)),
                       scene.add({40, 0}, 0, walker(0))};
  scene.simulation.advance(2);
  for (const ObjectId& id : ids) EXPECT_TRUE(scene.simulation.is_asleep(id));
  scene.simulation.set_control(ids[0], {{0, 1, 0}});
  scene.add({20, -1}, 1, box({2, 0.1, 2}, Mobility::kinematic, {0, 1, 0}));
  scene.world.flatten(0, {{{{40, 0}, -3}}, {.radius = 5}});
  scene.simulation.advance(2);
  EXPECT_NEAR(scene.point(ids[0]).y, 2, 0.02);
  EXPECT_NEAR(scene.point(ids[1]).y, 1.35, 0.02);
  EXPECT_NEAR(scene.point(ids[2]).z, -3, 0.001);
}

TEST(Walker, IsNotCrushedThroughAWall) {
  Scene scene("size = 1000");
  scene.add({0, 0}, 1, box({0.2, 9, 2}, Mobility::fixed));
  const ObjectId id = scene.add({0.6, 0}, 0, walker(0));
  const ObjectId door = scene.add({2, 0}, 1, box({0.1, 9, 2}, Mobility::kinematic));
  scene.simulation.move_to(door, Position{} + glm::dvec3(0.15, 0, 1), no_rotation, 2);
  scene.run(4, [&] { ASSERT_GT(scene.point(id).x, 0.3); });
}

TEST(Walker, StandsOnAnObjectWithNoStepHeightAndLeavesATrainsSpeedBehindWhenMoved) {
  Scene scene("size = 1e4");
  scene.add({0, 0}, 1, box({9, 9, 0.2}, Mobility::kinematic, {30, 0, 0}));
  Object person = walker(0);
  person.walker_settings.step_height = 0;
  person.motion.velocity = {30, 0, 0};
  const ObjectId id = scene.add({0, 0}, 1.1, person);
  scene.simulation.advance(1);
  EXPECT_EQ(scene.simulation.ground_state(id), Footing::standing);
  scene.simulation.place(id, {}, {Position{} + glm::dvec3(0, 50, 10)});
  scene.simulation.advance(2);
  EXPECT_LT(glm::distance(scene.point(id), {0, 50, 0}), 0.001);
}

}  // namespace
}  // namespace stillpoint::engine::test
