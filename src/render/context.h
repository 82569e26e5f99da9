#pragma once

#include <string>

namespace stillpoint::engine::render {

/// An OpenGL 4.5 context with no window and no display, current on the thread that made it.
class Context {
 public:
  /// Takes a GPU if there is one, and Mesa's software renderer if not. With neither, the exception says what to
  /// install.
  Context();
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  void make_current() const;
  [[nodiscard]] const std::string& device() const { return device_; }
  [[nodiscard]] bool is_software() const { return device_.starts_with("llvmpipe"); }

 private:
  bool open(void* display);

  void* display_ = nullptr;
  void* context_ = nullptr;
  std::string device_;
};

}  // namespace stillpoint::engine::render
