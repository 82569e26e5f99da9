// Scripted trips in the vehicles of examples/vehicles.toml, on the viewer's own keys and gamepad.

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "base/space/trigonometry.h"
#include "support/errors.h"
#include "viewer/controls.h"
#include "viewer/session.h"
#include "world/file/world_file.h"

namespace stillpoint::engine::test {
namespace {

using viewer::Input;
using viewer::Session;

constexpr double frame = 1.0 / 30;

Input keys(std::initializer_list<int> held) {
  Input input;
  for (const int key : held) input.held[key] = true;
  return input;
}

/// Holds one of two keys if `error` is beyond `slack` on its side.
void correct(Input& input, double error, double slack, int less, int more) {
  if (std::abs(error) > slack) input.held[error > 0 ? more : less] = true;
}

struct Driving : testing::Test {
  static Session::Start start() {
    World world = open_world(STILLPOINT_SOURCE "/examples/vehicles.toml");
    const Viewpoint viewpoint = world.viewpoints.front();
    return {std::move(world), "", viewpoint};
  }

  void play(const Input& input) {
    const Position before = own().motion.position;
    session.advance(viewer::steering_of(input, CameraController::Mode::drive, 60, frame, viewer::can_fly(own())),
                    frame);
    traveled += glm::length(own().motion.position - before);
    if (own().frame.spinning) lowest_eye = std::min(lowest_eye, session.camera_controller().status().altitude);
  }
  /// Plays `script()` until `done()`, and returns whether that came within `seconds` of frames.
  bool play_until(double seconds, const auto& done, const auto& script) {
    for (int k = 0; k < seconds / frame && !done(); ++k) play(script());
    return done();
  }
  void hold(double seconds, const Input& input) {
    for (int k = 0; k < seconds / frame; ++k) play(input);
  }

  [[nodiscard]] const Object& own() const { return *session.vehicle(); }
  [[nodiscard]] const Body& body() const { return session.world().bodies[own().frame.body]; }
  [[nodiscard]] double altitude() const { return body().altitude(own().motion.position); }
  [[nodiscard]] double height() const { return body().ground.shape().locate(own().motion.position).height; }
  [[nodiscard]] double speed() const { return glm::length(own().motion.velocity); }
  [[nodiscard]] glm::dmat3 local_axes() const {
    return body().ground.shape().body_from_local(body().place(own().motion.position).where);
  }
  [[nodiscard]] double climb() const { return glm::dot(own().motion.velocity, local_axes()[2]); }
  [[nodiscard]] Attitude attitude() const {
    return attitude_of(glm::transpose(local_axes()) * glm::mat3_cast(own().motion.rotation));
  }
  /// Returns the rate of turn to the right, in degrees a second.
  [[nodiscard]] double turning() const { return -glm::dot(own().motion.spin, local_axes()[2]) / radians_per_degree; }
  /// Returns the degrees by which a direction lies to the right of the nose.
  [[nodiscard]] double bearing_of(const glm::dvec3& direction) const {
    const glm::dvec3 way = direction * local_axes();
    return std::remainder(std::atan2(way.x, way.y) / radians_per_degree - attitude().heading, 360.0);
  }

  std::ostringstream output;
  Session session{start(), output};
  double traveled = 0.0;
  double lowest_eye = HUGE_VAL;
};

TEST_F(Driving, TheBuggyIsDrivenTenKilometersOnKeysAndLeftOnFoot) {
  session.toggle_driving();
  ASSERT_EQ(own().name, "buggy");
  std::vector<Position> track;
  for (int k = 0; k < 16; ++k) {
    const double angle = (-135 + 22.5 * k) * radians_per_degree;
    const double east = 1090 + 520 * std::cos(angle);
    const double north = 1050 + 230 * std::sin(angle);
    track.push_back(body().place({-14.1701 + north / 111195, -61.0862 + east / 107812}, 0).position);
  }
  std::size_t next = 0;
  double fastest = 0.0;
  const auto follow_track = [&] {
    const glm::dvec3 way = track[next % track.size()] - own().motion.position;
    if (glm::length(way) < 8) ++next;
    fastest = std::max(fastest, speed());
    Input input;
    correct(input, bearing_of(way) - 0.2 * turning(), 1, GLFW_KEY_A, GLFW_KEY_D);
    const double allowed = std::abs(bearing_of(way)) > 10 ? 10 : std::sqrt(100 + 6 * glm::length(way));
    correct(input, std::min(allowed, 32.0) - speed(), 1, GLFW_KEY_S, GLFW_KEY_W);
    return input;
  };
  ASSERT_TRUE(play_until(900, [&] { return traveled > 10000; }, follow_track)) << traveled << " m, to " << next;
  EXPECT_GT(next, 32U);
  EXPECT_GT(fastest, 28);
  EXPECT_GT(lowest_eye, 0.3);
  hold(6, keys({GLFW_KEY_SPACE}));
  EXPECT_LT(speed(), 0.01);
  const Position parked = own().motion.position;
  session.toggle_driving();
  for (int k = 0; k < 30; ++k) session.advance({}, frame);
  EXPECT_EQ(session.camera_controller().mode(), CameraController::Mode::walk);
  EXPECT_LT(glm::length(session.camera_controller().status().viewpoint.place.position - parked), 6);
}

TEST_F(Driving, TheAircraftFliesACircuitOnTheGamepadAndLands) {
  session.go_to("aircraft");
  const Position threshold = own().motion.position;
  const glm::dvec3 east = local_axes()[0];
  const double runway = height();
  // The sticks have a dead zone and a quadratic response, and the left one is pulled back to raise the nose.
  const auto stick = [](double value) {
    return static_cast<float>(std::copysign(0.15 + 0.85 * std::sqrt(std::min(std::abs(value), 1.0)), value));
  };
  const auto fly = [&](const glm::dvec3& direction, double wanted_climb, double throttle) {
    Input input;
    const double bank = altitude() < 8 ? 0 : std::clamp(1.5 * bearing_of(direction), -35.0, 35.0);
    input.axes[GLFW_GAMEPAD_AXIS_LEFT_X] = stick(0.06 * (bank - attitude().roll));
    input.axes[GLFW_GAMEPAD_AXIS_LEFT_Y] = stick(0.2 * (wanted_climb - climb()) + 0.04 * (44 - speed()));
    input.axes[GLFW_GAMEPAD_AXIS_RIGHT_X] = stick(altitude() < 2 ? 0.1 * bearing_of(direction) : 0);
    const double more = throttle - own().control.throttle;
    if (std::abs(more) > 0.02)
      input.axes[more > 0 ? GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER : GLFW_GAMEPAD_AXIS_LEFT_TRIGGER] = 1.0F;
    return input;
  };
  const auto along = [&] { return glm::dot(own().motion.position - threshold, east); };
  ASSERT_TRUE(play_until(30, [&] { return altitude() > 20; }, [&] { return fly(east, speed() > 28 ? 5 : 0, 1); }));
  EXPECT_LT(along(), 700);
  // It climbs away, turns round and comes back to land the other way.
  ASSERT_TRUE(play_until(60, [&] { return along() > 1500; }, [&] { return fly(east - 0.3 * local_axes()[1], 3, 1); }));
  EXPECT_GT(height(), runway + 80);
  const auto approach = [&] {
    const glm::dvec3 to_line = threshold + east * (along() - 300) - own().motion.position;
    const double above = height() - runway;
    const double excess = above - std::max(along() - 560, 0.0) / 10;
    const double sink = above < 12 ? 0.1 * above : std::clamp(3 + 0.15 * excess, -2.0, 7.0);
    const double wanted_speed = along() > 1400 ? 42 : 33;
    return fly(to_line, -sink, above < 2 ? 0 : std::clamp(0.2 + 0.2 * (wanted_speed - speed()), 0.0, 1.0));
  };
  ASSERT_TRUE(play_until(120, [&] { return own().wheels[1].load > 0; }, approach));
  EXPECT_GT(climb(), -2.5);
  const auto brake = [&] {
    Input input = fly(-east, -5, 0);
    input.buttons_held[GLFW_GAMEPAD_BUTTON_A] = true;
    return input;
  };
  ASSERT_TRUE(play_until(30, [&] { return speed() < 0.01; }, brake));
  EXPECT_NEAR(height(), runway, 0.25);
  EXPECT_NEAR(attitude().roll, 0, 2);
  EXPECT_NEAR(along(), 340, 370);
}

TEST_F(Driving, TheBoatLeavesItsMooringAndSailsDownTheRiver) {
  session.go_to("boat");
  hold(60, {});
  EXPECT_LT(speed(), 0.2);
  ASSERT_EQ(own().joints.size(), 1U);
  const double level = height();
  const auto water_at = [&](const glm::dvec3& offset) {
    return body().ground.water(body().ground.shape().locate(own().motion.position + offset).site);
  };
  const auto steer_for_the_deep = [&] {
    const glm::dmat3 axes = glm::mat3_cast(own().motion.rotation);
    const auto depth = [&](double side) { return std::max(water_at(axes[1] * 60.0 + axes[0] * side).depth(), 0.0); };
    Input input = keys({GLFW_KEY_W});
    correct(input, 10 * (depth(25) - depth(-25)) - turning(), 2, GLFW_KEY_A, GLFW_KEY_D);
    EXPECT_NEAR(altitude(), 0.1, 0.4);
    return input;
  };
  ASSERT_TRUE(play_until(500, [&] { return traveled > 3000 || HasFailure(); }, steer_for_the_deep)) << traveled;
  EXPECT_TRUE(own().joints.empty());
  EXPECT_LT(height(), level - 0.5);
  // With the engine off, it drifts with the current.
  hold(60, keys({GLFW_KEY_SPACE}));
  EXPECT_GT(speed(), 0.3);
  EXPECT_LT(glm::distance(own().motion.velocity, glm::dvec3(water_at({}).flow)), 0.4);
}

TEST_F(Driving, TheLanderCoastsInFastTimeAndThenLandsFromOrbit) {
  session.go_to("lander");
  session.time_rate = 1000;
  const WorldTime before = session.world().time;
  ASSERT_TRUE(play_until(60, [&] { return session.world().time - before > world_time(7200); }, [] { return Input(); }));
  EXPECT_NEAR(height(), 110000, 1);
  EXPECT_EQ(session.time_rate, 1000);
  session.time_rate = 1;
  session.toggle_retrograde();
  hold(15, {});
  const auto burn = [&] {
    // It aims at the speed from which a steady deceleration would stop it just above the ground.
    const double allowed = 1 + std::sqrt(2 * 2.0 * std::max(altitude() - 15, 0.0));
    const double throttle = std::clamp(0.15 + 0.15 * (speed() - allowed), 0.0, 1.0);
    Input input;
    correct(input, throttle - own().control.throttle, 0.01, GLFW_KEY_S, GLFW_KEY_W);
    return input;
  };
  ASSERT_TRUE(play_until(1500, [&] { return altitude() < 3.2; }, burn)) << altitude();
  EXPECT_LT(speed(), 2.5);
  session.toggle_retrograde();
  hold(10, keys({GLFW_KEY_SPACE}));
  EXPECT_LT(speed(), 0.01);
  EXPECT_GT(glm::dot(own().motion.rotation * glm::dvec3(0, 0, 1), local_axes()[2]), 0.9);
  EXPECT_GT(own().fuel, 200);
  EXPECT_GT(lowest_eye, 0.3);
}

TEST_F(Driving, WhatCannotBeDoneIsExplained) {
  EXPECT_THAT(error_of([&] { session.right_vehicle(); }), HasSubstr("get into a vehicle"));
  session.go_to("buggy");
  EXPECT_THAT(error_of([&] { session.toggle_retrograde(); }), HasSubstr("engines and a torque"));
  session.go_to("lander");
  EXPECT_THAT(error_of([&] { session.right_vehicle(); }), HasSubstr("too high"));
}

}  // namespace
}  // namespace stillpoint::engine::test
