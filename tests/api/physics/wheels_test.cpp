#include "api/physics/lab.h"

namespace stillpoint::test {
namespace {

Object car(const Motion& motion, double drive = 600) {
  Object object{.motion = motion, .mass = 1000, .size = {1.6, 3.6, 0.6}, .center_of_mass = Vec3{0, 0, -0.3}};
  for (const double x : {-0.9, 0.9}) {
    for (const double y : {-1.3, 1.3})
      object.wheels.push_back({.position = {x, y, -0.55}, .steer = y > 0 ? 30.0 : 0.0, .drive = drive});
  }
  return object;
}

std::string plane_of(std::string_view surface) {
  return fmt::format("size = 100000\nsurface = [{{ color = '#808080', type = '{}' }}]\n", surface);
}

TEST(Wheels, ACarSettlesOnAThirdOfItsTravelAndSleeps) {
  Lab lab(plane);
  const ObjectId id = lab.world.add(car(at({0, 0, 1.5})));
  lab.world.advance(5);
  EXPECT_NEAR(lab.point(id).z, 0.55 + 0.35 - 0.1, 0.003);
  EXPECT_TRUE(lab.world.state(id).asleep);
  for (const WheelState& wheel : lab.world.wheels(id)) {
    EXPECT_NEAR(wheel.load, 250 * g, 10);
    EXPECT_NEAR(wheel.position.z, -0.45, 0.003);
  }
}

TEST(Wheels, TheBrakingDistanceFollowsTheGripOfTheSurface) {
  for (const auto& [surface, grip] : {std::pair("rock", 1.0), {"sand", 0.6}, {"snow", 0.3}}) {
    Lab lab(plane_of(surface));
    const ObjectId id = lab.world.add(car(at({0, 0, 0.8}, {0, 25, 0})));
    lab.world.set_control(id, {.brake = 1});
    lab.world.advance(12);
    const double distance = 25 * 25 / (2 * grip * g);
    EXPECT_NEAR(lab.point(id).y, distance, 0.02 * distance) << surface;
    EXPECT_NEAR(lab.point(id).x, 0, 0.05) << surface;
  }
}

TEST(Wheels, TheDriveGivesItsTorqueUpToItsPowerAndTheGrip) {
  Lab lab(plane);
  const ObjectId weak = lab.world.add(car(at({0, 0, 0.8}), 175));
  const ObjectId strong = lab.world.add(car(at({10, 0, 0.8}), 1e5));
  Object limited = car(at({20, 0, 0.8}), 1e5);
  for (Wheel& wheel : limited.wheels) wheel.power = 300;
  const ObjectId slow = lab.world.add(limited);
  for (const ObjectId& id : {weak, strong, slow}) lab.world.set_control(id, {.throttle = 1});
  lab.world.advance(5);
  EXPECT_NEAR(lab.velocity(weak).y, 5 * (2 - 0.015 * g), 0.05);
  EXPECT_NEAR(lab.velocity(strong).y, 5 * g, 1);
  lab.world.advance(200);
  EXPECT_NEAR(lab.velocity(slow).y, 1200 / (0.015 * 1000 * g), 0.1);
}

TEST(Wheels, ASlowCarTurnsRightOnTheCircleOfItsWheelbase) {
  Lab lab(plane);
  const ObjectId id = lab.world.add(car(at({0, 0, 0.8})));
  lab.run(15, [&] {
    lab.world.set_control(id, {.throttle = std::clamp(2 - length(lab.velocity(id)), 0.0, 1.0), .steer = 0.5});
  });
  const double radius = length(lab.velocity(id)) / (-lab.motion(id).angular_velocity.z * pi / 180);
  EXPECT_NEAR(radius, std::hypot(2.6 / std::tan(pi / 12), 1.3), 0.3);
}

TEST(Wheels, ABrakedCarHoldsStillOnASlopeAndAFreeOneRollsDown) {
  Lab lab(plane + "layer = [{ kind = 'flatten', path = [[0, -100, 90], [0, 100, 10]], width = 100 }]");
  const Ground ground = lab.world.ground();
  const auto park = [&](double east, const Attitude& attitude) {
    return lab.world.add(car({.position = ground.position({east, 0}, 0.9), .rotation = ground.rotation({}, attitude)}));
  };
  const std::array ids{park(0, {.pitch = -21.8}), park(20, {.heading = 90, .roll = -21.8})};
  lab.world.advance(5);
  const std::array starts{lab.point(ids[0]), lab.point(ids[1])};
  // A zero impulse keeps them awake.
  lab.run(20, [&] { std::ranges::for_each(ids, [&](ObjectId id) { lab.world.apply_impulse(id, {}); }); });
  for (const int k : {0, 1}) EXPECT_THAT(lab.point(ids[k]), IsNear(starts[k], 0.003));
  lab.world.set_control(ids[0], {});
  lab.world.advance(3);
  EXPECT_NEAR(length(lab.velocity(ids[0])), 3 * g * (0.4 - 0.015) / std::hypot(1, 0.4), 0.1);
}

TEST(Wheels, ACarDrivesUpARampOntoADeck) {
  Lab lab(plane);
  lab.world.add(
      {.motion = at({0, 10, 0}), .points = {{-3, -6, 0}, {3, -6, 0}, {-3, 0, 0}, {3, 0, 0}, {-3, 0, 1}, {3, 0, 1}}});
  lab.world.add({.motion = at({0, 40, 0.5}), .size = {6, 60, 1}});
  const ObjectId id = lab.world.add(car(at({0, 0, 0.8}), 300));
  lab.world.set_control(id, {.throttle = 1});
  lab.world.advance(5);
  EXPECT_NEAR(lab.point(id).z, 1.8, 0.03);
  EXPECT_GT(lab.point(id).y, 30);
}

TEST(Wheels, ACarRefusesAWalkersInputs) {
  Lab lab(plane);
  const ObjectId id = lab.world.add(car(at({0, 0, 1}), 300));
  EXPECT_THROW(lab.world.set_control(id, {.velocity = {0, 1, 0}}), Error);
  EXPECT_THROW(lab.world.set_control(id, {.turn = 30}), Error);
}

TEST(Wheels, ACarThatDrivesOnABargePushesItBack) {
  Lab lab(plane + "sea_level = 30\natmosphere = false");
  const ObjectId barge = lab.world.add({.motion = at({0, 0, 30.45}), .mass = 19000, .size = {8, 50, 1}, .drag = 0});
  const ObjectId id = lab.world.add(car(at({0, 0, 31.8}), 300));
  lab.world.advance(5);
  lab.world.set_control(id, {.throttle = 1});
  lab.world.advance(2);
  EXPECT_GT(lab.velocity(id).y, 6);
  EXPECT_NEAR(lab.velocity(barge).y, -lab.velocity(id).y / 19, 0.01);
}

}  // namespace
}  // namespace stillpoint::test
