#pragma once

#include <chrono>
#include <deque>

#include "viewer/controls.h"

struct GLFWwindow;

namespace stillpoint::engine::viewer {

/// A window with an OpenGL 4.5 context and Dear ImGui in it. A process has one at a time.
class Window {
 public:
  /// Without a size, it is 1280 by 720 times the display's scale, as far as the screen has room. A driver that is too
  /// old gives way to Mesa's software renderer. With no display, or no such OpenGL at all, the exception says so.
  explicit Window(const std::optional<glm::ivec2>& size);
  ~Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  /// What the user should know of the driver. Usually empty.
  [[nodiscard]] const std::string& notice() const { return notice_; }
  [[nodiscard]] bool is_open() const;
  /// In pixels; zero while it is minimized.
  [[nodiscard]] glm::ivec2 size() const;
  void set_title(const std::string& title);

  /// Takes in what has happened, and begins the panels' frame.
  Input begin_frame();
  /// Draws the panels over the framebuffer, and shows it.
  void end_frame();

 private:
  struct Keystroke {
    int key;  ///< Negative for a character.
    int code;
    int action;
    int modifiers;
  };

  void on_key(const Keystroke& stroke);
  void on_letter(unsigned letter);
  void on_button(int button, int action);
  void on_move(const glm::dvec2& pointer);
  void feed_panels();
  void read_gamepad();

  GLFWwindow* window_ = nullptr;
  std::string notice_;
  /// The least time between frames, where the swap does not wait for the display.
  std::chrono::steady_clock::duration frame_period_{};
  std::chrono::steady_clock::time_point next_frame_;
  std::string title_;
  Input input_;
  std::bitset<512> down_;
  /// The panels see only what is down as a frame begins, so in slow frames they get typing a stroke at a time.
  std::deque<Keystroke> typed_;
  int frames_to_field_ = 0;     ///< What is typed while a field opens waits for it, for this long at most.
  bool takes_letters_ = false;  ///< Those of the last key.
  glm::dvec2 pointer_{0.0};
  std::optional<double> dragged_;  ///< How far, while a button is down that the panels did not take.
};

}  // namespace stillpoint::engine::viewer
