#pragma once

#include <bitset>
#include <span>

#include "graphics/scene/camera_controller.h"

// From keys, the mouse and a gamepad to what they ask for. Keys and buttons have GLFW's numbers.
namespace stillpoint::engine::viewer {

/// One frame's, less what the panels took.
struct Input {
  std::bitset<512> held;  ///< At any time in the frame, so that a slow one loses no tap.
  std::vector<int> pressed;
  glm::dvec2 drag{0.0};  ///< In heights of the window, to the right and down.
  double wheel = 0.0;
  std::optional<glm::dvec2> click;  ///< From 0 to 1, from the top left.
  bool pointed = false;             ///< Whether the mouse did anything, over the panels too.

  std::array<float, 6> axes{0.0F, 0.0F, 0.0F, 0.0F, -1.0F, -1.0F};
  std::bitset<16> buttons_held;
  std::bitset<16> buttons_pressed;
};

enum class Action : std::uint8_t {
  orbit,
  fly,
  walk,
  next_mode,
  next_viewpoint,
  last_viewpoint,
  go_to,
  save_viewpoint,
  face_body,
  pick_middle,
  place,
  remove,
  flatten,
  undo,
  slower,
  faster,
  pause,
  daylight,
  wireframe,
  levels,
  freeze,
  origin,
  screenshot,
  panel,
  help,
  quit,
};

/// A line of the help.
struct Binding {
  std::string_view keys;
  std::string_view gamepad;
  std::string_view does;
};
std::span<const Binding> bindings();

CameraInput steering_of(const Input& input, CameraController::Mode mode, double fov, double seconds);
std::vector<Action> actions_of(const Input& input);
bool is_idle(const Input& input);

}  // namespace stillpoint::engine::viewer
