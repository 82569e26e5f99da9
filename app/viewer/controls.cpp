#include "viewer/controls.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

namespace stillpoint::engine::viewer {
namespace {

/// These are in degrees per second, for a held key or a fully tilted stick.
constexpr double turn_rate = 100.0;
constexpr double roll_rate = 60.0;
/// A drag over the window's height orbits by this many degrees.
constexpr double orbit_drag = 130.0;
/// A smaller tilt is ignored, because no stick rests exactly at its center.
constexpr double dead_zone = 0.15;

/// Binds an action to a key, and to a gamepad button unless that is -1.
struct Binding {
  Action action;
  int key;
  int button = -1;
};

constexpr std::array<Binding, 32> bindings{{
    {Action::orbit, GLFW_KEY_1},
    {Action::fly, GLFW_KEY_2},
    {Action::walk, GLFW_KEY_3},
    {Action::next_mode, GLFW_KEY_M, GLFW_GAMEPAD_BUTTON_Y},
    {Action::drive, GLFW_KEY_ENTER},
    {Action::right_vehicle, GLFW_KEY_T},
    {Action::retrograde, GLFW_KEY_R},
    {Action::next_viewpoint, GLFW_KEY_N, GLFW_GAMEPAD_BUTTON_RIGHT_BUMPER},
    {Action::previous_viewpoint, GLFW_KEY_B, GLFW_GAMEPAD_BUTTON_LEFT_BUMPER},
    {Action::go_to, GLFW_KEY_G},
    {Action::save_viewpoint, GLFW_KEY_V},
    {Action::face_body, GLFW_KEY_F, GLFW_GAMEPAD_BUTTON_RIGHT_THUMB},
    {Action::pick_middle, GLFW_KEY_X, GLFW_GAMEPAD_BUTTON_X},
    {Action::place, GLFW_KEY_O, GLFW_GAMEPAD_BUTTON_B},
    {Action::remove, GLFW_KEY_DELETE},
    {Action::flatten, GLFW_KEY_P, GLFW_GAMEPAD_BUTTON_DPAD_DOWN},
    {Action::undo, GLFW_KEY_U},
    {Action::next_tool, GLFW_KEY_J},
    {Action::smaller_brush, GLFW_KEY_LEFT_BRACKET},
    {Action::larger_brush, GLFW_KEY_RIGHT_BRACKET},
    {Action::slower, GLFW_KEY_COMMA, GLFW_GAMEPAD_BUTTON_DPAD_LEFT},
    {Action::faster, GLFW_KEY_PERIOD, GLFW_GAMEPAD_BUTTON_DPAD_RIGHT},
    {Action::pause, GLFW_KEY_K},
    {Action::daylight, GLFW_KEY_L, GLFW_GAMEPAD_BUTTON_DPAD_UP},
    {Action::wireframe, GLFW_KEY_F2},
    {Action::levels, GLFW_KEY_F3},
    {Action::freeze, GLFW_KEY_F4},
    {Action::origin, GLFW_KEY_F5},
    {Action::screenshot, GLFW_KEY_F12, GLFW_GAMEPAD_BUTTON_BACK},
    {Action::panel, GLFW_KEY_TAB},
    {Action::help, GLFW_KEY_H, GLFW_GAMEPAD_BUTTON_START},
    {Action::help, GLFW_KEY_F1},
}};

constexpr std::array<std::pair<int, Action>, 3> vehicle_buttons{{{GLFW_GAMEPAD_BUTTON_X, Action::drive},
                                                                 {GLFW_GAMEPAD_BUTTON_B, Action::right_vehicle},
                                                                 {GLFW_GAMEPAD_BUTTON_DPAD_DOWN, Action::retrograde}}};

constexpr std::array<HelpLine, 30> help{{
    {"1  2  3  M", "Y", "orbit, fly, walk; the next of them"},
    {"W  A  S  D", "left stick", "move; speed follows altitude"},
    {"Space  C", "triggers, A", "up and down; jump"},
    {"Shift", "left stick in", "hurry"},
    {"drag, arrows", "right stick", "look, or orbit"},
    {"Q  E", "", "roll"},
    {"wheel", "", "speed; in orbit, zoom"},
    {"Enter", "X", "get into a vehicle, or out"},
    {"W  S  Space", "triggers, A", "in it: throttle; brake or cut the engine"},
    {"A  D", "a stick sideways", "in it: steer"},
    {"arrows", "left stick", "in it: pitch and roll, if it flies"},
    {"T  R", "B, pad down", "in it: set upright; hold retrograde"},
    {"F", "right stick in", "face the next body"},
    {"N  B", "bumpers", "next and last viewpoint"},
    {"G", "", "go to a name or to coordinates"},
    {"V", "", "save this viewpoint"},
    {"click  X", "X", "pick; pick the middle"},
    {"O  Delete", "B", "place an object there; remove what is picked"},
    {"P", "pad down", "flatten a pad there"},
    {"J", "", "the left button's tool: dig, heap, paint..."},
    {"[  ]", "", "its radius; look with the right button"},
    {"U  Ctrl+Z", "", "undo"},
    {",  .  K", "pad sideways", "time slower, faster, paused"},
    {"L", "pad up", "daylight here"},
    {"F2  F3  F4", "", "wireframe, levels, frozen culling"},
    {"F5", "", "origin: floating, stepped, plain floats"},
    {"F12", "Back", "screenshot"},
    {"Tab", "", "the panel"},
    {"H  F1", "Start", "this help"},
    {"Ctrl+Q", "", "quit"},
}};

/// Returns a stick's tilt with y up. The response is quadratic, for fine control near the center.
glm::dvec2 stick(const Input& input, int first_axis) {
  const glm::dvec2 tilt(input.axes.at(first_axis), -input.axes.at(first_axis + 1));
  const double beyond = glm::clamp((glm::length(tilt) - dead_zone) / (1.0 - dead_zone), 0.0, 1.0);
  return beyond == 0.0 ? glm::dvec2(0.0) : glm::normalize(tilt) * beyond * beyond;
}

bool has_control(const Input& input) { return input.held[GLFW_KEY_LEFT_CONTROL] || input.held[GLFW_KEY_RIGHT_CONTROL]; }

}  // namespace

std::span<const HelpLine> help_lines() { return help; }

CameraInput steering_of(const Input& input, CameraController::Mode mode, double fov, double seconds, bool flies) {
  const auto keys = [&](int less, int more) { return (input.held[more] ? 1.0 : 0.0) - (input.held[less] ? 1.0 : 0.0); };
  const glm::dvec3 by_keys(keys(GLFW_KEY_A, GLFW_KEY_D), keys(GLFW_KEY_S, GLFW_KEY_W),
                           keys(GLFW_KEY_C, GLFW_KEY_SPACE));
  const double lift = (input.axes[GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER] - input.axes[GLFW_GAMEPAD_AXIS_LEFT_TRIGGER]) / 2.0;
  const glm::dvec2 arrows(keys(GLFW_KEY_LEFT, GLFW_KEY_RIGHT), keys(GLFW_KEY_DOWN, GLFW_KEY_UP));
  const glm::dvec2 left = stick(input, GLFW_GAMEPAD_AXIS_LEFT_X);
  const glm::dvec2 right = stick(input, GLFW_GAMEPAD_AXIS_RIGHT_X);
  const bool drives = mode == CameraController::Mode::drive;
  const bool pilots = drives && flies;
  const glm::dvec2 turn = pilots ? glm::dvec2(0.0) : arrows + right;
  const glm::dvec3 move = drives ? glm::dvec3(by_keys.x + (pilots ? right.x : left.x), by_keys.y + lift, 0.0)
                                 : by_keys + glm::dvec3(left, lift);
  const bool orbits = mode == CameraController::Mode::orbit;
  // A longer lens turns more slowly.
  const double zoom = orbits ? 1.0 : std::min(fov / 60.0, 1.0);
  return {
      .move = glm::clamp(move, -1.0, 1.0),
      .look = (input.drag * glm::dvec2(1.0, -1.0) * (orbits ? orbit_drag : 90.0) + turn * (turn_rate * seconds)) * zoom,
      .roll = has_control(input) ? 0.0 : keys(GLFW_KEY_Q, GLFW_KEY_E) * roll_rate * seconds,
      .zoom = input.wheel,
      .sprint = input.held[GLFW_KEY_LEFT_SHIFT] || input.held[GLFW_KEY_RIGHT_SHIFT] ||
                input.buttons_held[GLFW_GAMEPAD_BUTTON_LEFT_THUMB],
      .jump = input.held[GLFW_KEY_SPACE] || input.buttons_held[GLFW_GAMEPAD_BUTTON_A],
      // Pulling the stick back raises the nose.
      .tilt = pilots ? glm::clamp((arrows + left) * glm::dvec2(1.0, -1.0), -1.0, 1.0) : glm::dvec2(0.0)};
}

bool is_idle(const Input& input) {
  const CameraInput steering = steering_of(input, CameraController::Mode::fly, 60.0, 1.0);
  return !input.mouse_used && !input.left_held && input.held.none() && input.buttons_held.none() &&
         steering.zoom == 0.0 && glm::length(steering.move) + glm::length(steering.look) < 0.01;
}

std::vector<Action> actions_of(const Input& input, bool in_vehicle) {
  std::vector<Action> actions;
  for (const int key : input.pressed) {
    if (key == GLFW_KEY_Q && has_control(input)) actions.push_back(Action::quit);
    if (key == GLFW_KEY_Z && has_control(input)) actions.push_back(Action::undo);
    for (const Binding& binding : bindings) {
      if (binding.key == key) actions.push_back(binding.action);
    }
  }
  std::bitset<16> pressed = input.buttons_pressed;
  for (const auto& [button, action] : vehicle_buttons) {
    if (!in_vehicle || !pressed[button]) continue;
    actions.push_back(action);
    pressed.reset(button);
  }
  for (const Binding& binding : bindings) {
    if (binding.button >= 0 && pressed[binding.button]) actions.push_back(binding.action);
  }
  return actions;
}

}  // namespace stillpoint::engine::viewer
