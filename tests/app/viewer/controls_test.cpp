#include "viewer/controls.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <gmock/gmock.h>

#include "viewer/dynamic_resolution.h"

namespace stillpoint::engine::viewer {
namespace {

using testing::ElementsAre;

CameraInput steering(const Input& input, double fov = 60) {
  return steering_of(input, CameraController::Mode::fly, fov, 0.1);
}

TEST(Controls, KeysAndAGamepadAskForTheSame) {
  Input keys{.pressed = {GLFW_KEY_N}};
  for (const int key : {GLFW_KEY_W, GLFW_KEY_SPACE, GLFW_KEY_RIGHT, GLFW_KEY_LEFT_SHIFT}) keys.held.set(key);
  Input pad{.axes = {0, -1, 1, 0, -1, 1}};
  pad.buttons_held.set(GLFW_GAMEPAD_BUTTON_LEFT_THUMB).set(GLFW_GAMEPAD_BUTTON_A);
  pad.buttons_pressed.set(GLFW_GAMEPAD_BUTTON_RIGHT_BUMPER);
  for (const Input& input : {keys, pad}) {
    EXPECT_EQ(steering(input).move, glm::dvec3(0, 1, 1));
    EXPECT_EQ(steering(input).look, glm::dvec2(10, 0));
    EXPECT_TRUE(steering(input).sprint && steering(input).jump);
    EXPECT_THAT(actions_of(input), ElementsAre(Action::next_viewpoint));
  }
}

TEST(Controls, AStickNearItsMiddleIsAtRest) {
  const CameraInput rest = steering({.axes = {0.1F, 0.05F, -0.1F, 0, -1, -1}});
  EXPECT_EQ(rest.move, glm::dvec3(0));
  EXPECT_EQ(rest.look, glm::dvec2(0));
}

TEST(Controls, ALongerLensTurnsMoreSlowly) {
  const Input drag{.drag = {0.1, 0}};
  EXPECT_DOUBLE_EQ(steering(drag, 6).look.x, steering(drag, 60).look.x / 10);
}

TEST(Controls, QQuitsOnlyWithControl) {
  Input input{.pressed = {GLFW_KEY_Q}};
  input.held.set(GLFW_KEY_Q);
  EXPECT_THAT(actions_of(input), ElementsAre());
  EXPECT_LT(steering(input).roll, 0);
  input.held.set(GLFW_KEY_LEFT_CONTROL);
  EXPECT_THAT(actions_of(input), ElementsAre(Action::quit));
}

TEST(DynamicResolution, ItSettlesWhereFramesAreQuickEnoughWithinItsLimits) {
  const auto rows = [](double seconds_for_all) {
    DynamicResolution resolution;
    for (int frame = 0; frame < 300; ++frame)
      resolution.record_frame(seconds_for_all * std::pow(resolution.size_in({1280, 720}).y / 720.0, 2));
    return resolution.size_in({1280, 720}).y;
  };
  EXPECT_EQ(rows(0.01), 720);
  EXPECT_NEAR(rows(4 * DynamicResolution::target_seconds), 360, 50);
  EXPECT_EQ(rows(100), DynamicResolution::min_rows);
}

TEST(DynamicResolution, EffectsGoOnlyWhenTheFewestRowsAreTooSlowAndReturnWhenThereIsTime) {
  DynamicResolution resolution;
  const auto settle = [&](double plain, double cover, double shadows) {
    int changes = 0;
    for (int frame = 0; frame < 600; ++frame) {
      const RenderOptions before = resolution.affordable({});
      const double seconds = plain + (before.ground_cover ? cover : 0.0) + (before.shadows ? shadows : 0.0);
      resolution.record_frame(seconds * std::pow(resolution.size_in({1280, 720}).y / 180.0, 2));
      changes += frame > 300 && resolution.affordable({}).ground_cover != before.ground_cover ? 1 : 0;
    }
    EXPECT_EQ(changes, 0);
    return std::pair(resolution.affordable({}).ground_cover, resolution.affordable({}).shadows);
  };
  EXPECT_EQ(settle(0.04, 0.02, 0.02), std::pair(true, true));
  EXPECT_EQ(settle(0.05, 0.08, 0.04), std::pair(false, true));
  EXPECT_EQ(settle(0.2, 0.1, 0.1), std::pair(false, false));
  EXPECT_EQ(settle(0.004, 0.002, 0.002), std::pair(true, true));
}

TEST(DynamicResolution, ItIsSharperWhileTheUserIsIdle) {
  DynamicResolution resolution;
  const int moving = resolution.size_in({1280, 720}).y;
  resolution.track_idle(is_idle({}), 5);
  for (int frame = 0; frame < 30; ++frame) resolution.record_frame(1);
  EXPECT_EQ(resolution.size_in({1280, 720}).y, 2 * moving);
  resolution.track_idle(is_idle({.axes = {0.5F, 0, 0, 0, -1, -1}}), 0.1);
  EXPECT_EQ(resolution.size_in({1280, 720}).y, moving);
}

}  // namespace
}  // namespace stillpoint::engine::viewer
