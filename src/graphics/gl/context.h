#pragma once

#include <optional>
#include <string>
#include <vector>

namespace stillpoint::engine::render {

/// A GPU or a software renderer that EGL can draw with.
struct Device {
  std::string name;  ///< Its renderer and its version of OpenGL.
  bool usable = false;
};

/// In EGL's order, which has Mesa's software renderer last. No context is current afterward.
std::vector<Device> list_devices();

/// Sets the environment so that the next display to be opened, by EGL or by GLX, gets Mesa's llvmpipe.
void prefer_software_driver();

/// Says that `driver`, which is a renderer's name and version, is too old, and that software draws in its place.
std::string software_notice(const std::string& driver);

/// Of the current context: its renderer and its version of OpenGL.
std::string driver_name();

/// An OpenGL 4.5 context with no window and no display, current on the thread that made it.
class Context {
 public:
  /// `device` is a place in `list_devices`, from 0, or a part of a name there; an `Error` lists the choices. Without
  /// one, it takes the first GPU that has OpenGL 4.5, and Mesa's software renderer if none has. With neither, the
  /// exception says what was found and what to install.
  explicit Context(const std::optional<std::string>& device = std::nullopt);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  void make_current() const;
  /// The name of a driver that was passed over for being too old. Empty if there was none.
  [[nodiscard]] const std::string& old_driver() const { return old_driver_; }

 private:
  bool open(void* display);
  bool open_first();
  void open_chosen(const std::string& device);

  void* display_ = nullptr;
  void* context_ = nullptr;
  std::string old_driver_;
};

}  // namespace stillpoint::engine::render
