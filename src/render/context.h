#pragma once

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

 private:
  bool open(void* display);

  void* display_ = nullptr;
  void* context_ = nullptr;
};

}  // namespace stillpoint::engine::render
