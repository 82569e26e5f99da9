#pragma once

#include <bitset>
#include <span>

#include "graphics/scene/camera_controller.h"

// Maps the keyboard, the mouse and a gamepad to steering and actions. Keys, axes and buttons are numbered as in GLFW.
namespace stillpoint::engine::viewer {

/// One frame's input, without the events that the panels consumed.
struct Input {
  std::bitset<512> held;  ///< Keys that were down at any time in the frame, so that a slow frame loses no tap.
  std::vector<int> pressed;
  glm::dvec2 drag{0.0};  ///< The mouse's drag to the right and down, in window heights.
  double wheel = 0.0;
  bool left_held = false;  ///< Whether the left button was down at any time in the frame, outside the panels.
  std::optional<glm::dvec2> pointer;  ///< Where the pointer is, as for `click`, unless it is over a panel.
  std::optional<glm::dvec2> click;    ///< The position of a click, from 0 to 1 from the top left.
  bool mouse_used = false;            ///< Whether the mouse moved or clicked, even over the panels.

  /// The gamepad's two sticks, and then its two triggers, which rest at -1.
  std::array<float, 6> axes{0.0F, 0.0F, 0.0F, 0.0F, -1.0F, -1.0F};
  std::bitset<16> buttons_held;
  std::bitset<16> buttons_pressed;
};

/// What a key, a gamepad button or a panel's button asks for. The first three have the values of
/// `CameraController::Mode`.
enum class Action : std::uint8_t {
  orbit,
  fly,
  walk,
  next_mode,
  drive,
  right_vehicle,
  retrograde,
  next_viewpoint,
  previous_viewpoint,
  go_to,
  save_viewpoint,
  face_body,
  pick_middle,
  place,
  remove,
  flatten,
  undo,
  next_tool,
  smaller_brush,
  larger_brush,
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

/// A line of the help panel.
struct HelpLine {
  std::string_view keys;
  std::string_view gamepad;
  std::string_view description;
};
std::span<const HelpLine> help_lines();

/// Returns the movement and turning for a frame of `seconds`. `fov` is in degrees. `flies` says whether the vehicle of
/// drive mode has inputs for pitch and roll.
CameraInput steering_of(const Input& input, CameraController::Mode mode, double fov, double seconds,
                        bool flies = false);
/// In a vehicle, the gamepad's buttons for picking and building have other uses.
std::vector<Action> actions_of(const Input& input, bool in_vehicle = false);
/// Whether the user is touching none of the controls.
bool is_idle(const Input& input);

}  // namespace stillpoint::engine::viewer
