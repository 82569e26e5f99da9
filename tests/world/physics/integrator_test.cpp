#include "world/physics/integrator.h"

#include "world/physics/scene.h"

namespace stillpoint::engine::test {
namespace {

constexpr double earth = 6371000;
constexpr double spin = 2 * pi / 86400;

Motion inertial(const Scene& scene, const ObjectId& id, Frame frame = {0, false}) {
  return scene.world.ephemeris().convert(scene.at(id).motion, scene.at(id).frame, frame);
}

TEST(Flight, ACircularOrbitAt400KmOverASpinningPlanetCloses) {
  Scene scene("radius = 6371000\ntilt = 23\n");
  const double radius = earth + 400000;
  const double speed = std::sqrt(9.81 * earth * earth / radius);
  const ObjectId id = scene.add({0, 30}, 400000, ball(1, {speed * 0.6 - spin * radius, speed * 0.8, 0}));
  const Motion start = inertial(scene, id);
  const double period = 2 * pi * radius / speed;
  scene.run(period, [&] { ASSERT_NEAR(glm::length(scene.point(id)), radius, 0.05); });
  const Motion end = inertial(scene, id);
  const double early = period - seconds_of(scene.world.time);
  EXPECT_LT(glm::length((end.position - start.position) + end.velocity * early), 0.05);
  EXPECT_LT(glm::length(rotation_vector(end.rotation * glm::conjugate(start.rotation)) - start.spin * period), 1e-5);
}

TEST(Flight, ADropFollowsGravityAndDriftsEastAsCoriolisHasIt) {
  Scene scene("radius = 6371000\n");
  const ObjectId id = scene.add({0, 0}, 1000, ball(0.5));
  scene.simulation.advance(10);
  const double gravity = 9.81 * std::pow(earth / (earth + 920), 2) - spin * spin * earth;
  EXPECT_NEAR(scene.above_ground(id), 1000 - gravity * 50, 0.01);
  EXPECT_NEAR(scene.point(id).y, spin * gravity * 1000 / 3, 0.001);
}

TEST(Flight, ABallRestsOnALevelPadAt45DegreesOnWgs84) {
  Scene scene(
      "shape = 'wgs84'\nday = 86164\nlayer = [{ kind = 'ridged' }, { kind = 'flatten', at = [45, 8], radius = 50, "
      "height = 2100 }]");
  Object smooth = ball(0.5);
  smooth.material.rolling_resistance = 0;
  const ObjectId id = scene.add({45, 8}, 0.5, smooth);
  const glm::dvec3 start = scene.point(id);
  // The ball is kept awake, so that only the level ground holds it in place.
  scene.run(120, [&] { scene.simulation.apply_impulse(id, {}, {}, {}); });
  EXPECT_LT(glm::distance(scene.point(id), start), 0.01);
  EXPECT_NEAR(scene.above_ground(id), 0.5, 0.001);
  scene.simulation.advance(2);
  EXPECT_TRUE(scene.simulation.is_asleep(id));
}

TEST(Flight, PositionAndVelocityAreContinuousFromAMoonsGroundToItsPlanets) {
  Scene scene(
      "name = 'home'\nradius = 20000\nday = 3000\ntilt = 20\n"
      "[[body]]\nradius = 2000\ngravity = 1\nday = 700\nparent = 'home'\norbit = { semi_major_axis = 200000, "
      "eccentricity = 0.2 }\n");
  const ObjectId id = scene.add({0, 0}, 5, ball(1));
  // The ball starts on the side of the moon that faces the planet, so that it does not fly through the moon.
  Motion motion = inertial(scene, id);
  motion = {Position{} + glm::dvec3(160000 - 2005, 0, 0), no_rotation, {-2000, 0, 0}};
  scene.simulation.place(id, {1, true}, scene.world.ephemeris().convert(motion, {0, false}, {1, true}));
  std::vector<Frame> frames{scene.at(id).frame};
  scene.run(65, [&] {
    const Motion next = inertial(scene, id);
    ASSERT_LT(glm::length((next.position - motion.position) - (next.velocity + motion.velocity) / 120.0), 0.002);
    ASSERT_LT(glm::length(next.velocity - motion.velocity), 9.81 / 60);
    ASSERT_LT(glm::length(rotation_vector(next.rotation)), 1e-6);
    motion = next;
    if (scene.at(id).frame != frames.back()) frames.push_back(scene.at(id).frame);
  });
  scene.simulation.advance(10);
  frames.push_back(scene.at(id).frame);
  EXPECT_THAT(frames, testing::ElementsAre(Frame{1, true}, Frame{1, false}, Frame{0, false}, Frame{0, true}));
  EXPECT_NEAR(glm::length(scene.point(id)), 20001, 0.05);
}

TEST(Flight, SlowMotionAddsUpAndObjectsCollideAt50Au) {
  Scene scene("radius = 1000\ngravity = 0\n");
  const Position distant = Position{} + glm::dvec3(7.5e12, 0, 0);
  const auto add = [&](const glm::dvec3& offset, const glm::dvec3& velocity) {
    Object object = ball(0.5, velocity);
    object.frame = {0, false};
    object.motion.position = distant + offset;
    object.material.restitution = 1;
    return scene.simulation.add(object);
  };
  const ObjectId slow = add({0, 100, 0}, glm::dvec3(0.001 / std::sqrt(3.0)));
  const ObjectId cue = add({}, {1, 0, 0});
  const ObjectId struck = add({3, 0, 0}, {});
  scene.simulation.advance(60);
  EXPECT_NEAR(glm::distance(scene.at(slow).motion.position - distant, {0, 100, 0}), 0.06, 3e-5);
  EXPECT_NEAR((scene.at(cue).motion.position - distant).x, 2, 0.02);
  EXPECT_NEAR(scene.at(struck).motion.velocity.x, 1, 1e-6);
}

TEST(Flight, ForcesTorquesAndImpulsesFlyAShip) {
  Scene scene("size = 1e5\ngravity = 2\n");
  const ObjectId id = scene.add({0, 0}, 100, box({2, 6, 1}, Mobility::dynamic, {}, 1000), {.heading = 90});
  scene.simulation.set_thrust(id, {{0, 3000, 2000}, {}, true});
  scene.simulation.advance(10);
  EXPECT_LT(glm::distance(scene.point(id), {150, 0, 100}), 1e-3);

  const double inertia = 1000 * (2 * 2 + 6 * 6) / 12.0;
  scene.simulation.set_thrust(id, {{0, 0, 2000}, {0, 0, inertia / 10}});
  scene.simulation.advance(2);
  EXPECT_NEAR(scene.at(id).motion.spin.z, 0.2, 1e-9);
  scene.simulation.apply_impulse(id, {-1000, 0, 0}, {0, 3, 0}, {0, 0, -3000 - inertia / 5});
  EXPECT_NEAR(scene.at(id).motion.velocity.x, 29, 1e-6);
  EXPECT_NEAR(scene.at(id).motion.spin.z, 0, 1e-9);
}

TEST(Flight, AnUnevenBoxTumblesAndKeepsItsMomentumAndEnergy) {
  Scene scene("size = 1e5\ngravity = 0\n");
  Object brick = box({1, 2, 3}, Mobility::dynamic, {}, 12);
  brick.motion.spin = {0.01, 3, 0};
  const ObjectId id = scene.add({0, 0}, 100, brick);
  const auto momentum = [&] {
    const Motion& motion = scene.at(id).motion;
    return motion.rotation * (glm::dvec3(13, 10, 5) * (glm::conjugate(motion.rotation) * motion.spin));
  };
  const glm::dvec3 start = momentum();
  double lowest = 1;
  scene.run(60, [&] { lowest = std::min(lowest, (scene.at(id).motion.rotation * glm::dvec3(0, 1, 0)).y); });
  EXPECT_LT(lowest, -0.99);
  EXPECT_LT(glm::distance(momentum(), start), 1e-6);
  EXPECT_NEAR(glm::dot(momentum(), scene.at(id).motion.spin), 90, 0.1);
}

TEST(Flight, StepsAreFixedHoweverTheHostCutsUpTime) {
  Scene whole("radius = 1e6\nlayer = [{}]");
  Scene parts("radius = 1e6\nlayer = [{}]");
  const ObjectId first = whole.add({1, 2}, 3, box({1, 1, 1}, Mobility::dynamic, {3, 0, 0}));
  const ObjectId second = parts.add({1, 2}, 3, box({1, 1, 1}, Mobility::dynamic, {3, 0, 0}));
  EXPECT_EQ(whole.simulation.advance(3), 180);
  for (int frame = 0; frame < 432; ++frame) parts.simulation.advance(1.0F / 144);
  EXPECT_EQ(parts.world.time, world_time(3));
  EXPECT_EQ(whole.at(first).motion.position, parts.at(second).motion.position);
}

TEST(Flight, NeighborsShareAFrameAtABorderAndAPassengerStaysAboard) {
  Scene scene("radius = 6371000\n");
  const ObjectId station = scene.add({0, 0}, 0.26 * earth, ball(1, {7000, 0, 0}, 1000));
  Object craft = ball(1);
  craft.frame = {0, false};
  craft.motion = inertial(scene, station);
  craft.motion.position = craft.motion.position + glm::dvec3(0, 0, 3);
  craft.motion.velocity.z -= 2;
  const ObjectId docking = scene.simulation.add(craft);
  std::map<ObjectId, ObjectId> decks;
  for (const Mobility mobility : {Mobility::kinematic, Mobility::dynamic}) {
    const Coordinates where{0, 30.0 * static_cast<int>(mobility)};
    Object passenger = walker(0);
    passenger.motion.velocity = {0, 0, 2000};
    const ObjectId id = scene.add(where, 0.2745 * earth + 0.5, passenger);
    decks[id] = scene.add(where, 0.2745 * earth, box({20, 20, 1}, mobility, {0, 0, 2000}, 1e5));
  }
  scene.simulation.advance(5);
  EXPECT_NEAR(inertial(scene, docking).position.z / 65536.0, 2, 0.05);
  for (const auto& [id, deck] : decks) {
    EXPECT_NEAR(scene.at(deck).signed_distance(scene.point(id) - scene.point(deck)).distance, 0, 0.02);
    EXPECT_EQ(scene.at(id).frame.spinning, scene.at(deck).mobility == Mobility::kinematic);
  }
}

TEST(Flight, AMoonletInsideItsPlanetsSpinningFrameIsSolid) {
  Scene scene(
      "name = 'home'\nradius = 6371000\ngravity = 0\n[[body]]\nradius = 500\nparent = 'home'\nposition = [7371000, 0, "
      "0]");
  Object probe = ball(1);
  probe.motion = scene.world.ephemeris().convert({Position{} + glm::dvec3(7361000, 0, 0), no_rotation, {3000, 0, 0}},
                                                 {0, false}, {0, true});
  const ObjectId id = scene.simulation.add(probe);
  scene.simulation.advance(5);
  EXPECT_EQ(scene.at(id).frame, (Frame{1, true}));
  EXPECT_NEAR(glm::length(scene.point(id)), 501, 0.05);
}

TEST(Flight, HighAboveRoughGroundItSeldomBuildsColliders) {
  Scene scene(open_world("moon"));
  scene.add({0, 0}, 20000, ball(1, {1650, 0, 0}));
  scene.simulation.advance(1);
  int looking = 0;
  scene.run(10, [&] { looking += scene.simulation.collider_tiles() > 30 ? 1 : 0; });
  EXPECT_EQ(looking, 0);
}

TEST(Flight, ASpeedThatIsHeldToTheLimitIsWithinIt) {
  Random random(1);
  for (int k = 0; k < 1000; ++k) {
    const glm::dvec3 velocity(random.between(1e8, 1e9), random.between(-1e9, 1e9), random.between(-1e9, 1e9));
    Motion motion{.velocity = physics::clamp_length(velocity, Object::max_speed)};
    EXPECT_NO_THROW(check_motion(motion, Mobility::dynamic));
  }
}

}  // namespace
}  // namespace stillpoint::engine::test
