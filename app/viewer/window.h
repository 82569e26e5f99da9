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
  /// old gives way to Mesa's software renderer. Throws `std::runtime_error` if there is no display, or no OpenGL 4.5 at
  /// all.
  explicit Window(const std::optional<glm::ivec2>& size);
  ~Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  /// A message for the user if the software renderer had to replace the driver. It is usually empty.
  [[nodiscard]] const std::string& notice() const { return notice_; }
  [[nodiscard]] bool is_open() const;
  /// The size in pixels, which is zero while the window is minimized.
  [[nodiscard]] glm::ivec2 size() const;
  void set_title(const std::string& title);

  /// Polls the events, begins ImGui's frame, and returns the input that is not for the panels.
  Input begin_frame();
  /// Draws the panels over the framebuffer, and shows it.
  void end_frame();

 private:
  struct Keystroke {
    int key;  ///< It is negative for a character, whose code point is then in `code`.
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
  /// Keystrokes that are waiting for ImGui. It sees only the keys that are down when a frame begins, so it gets one key
  /// press per frame, and a slow frame loses none.
  std::deque<Keystroke> typed_;
  /// Keystrokes are held back for at most this many more frames, until the destination field has opened.
  int frames_to_field_ = 0;
  bool takes_letters_ = false;  ///< Whether the characters of the last key go to a text field.
  glm::dvec2 pointer_{0.0};
  bool left_down_ = false;
  std::optional<double> dragged_;  ///< How far the pointer has moved since a button went down outside the panels.
};

}  // namespace stillpoint::engine::viewer
