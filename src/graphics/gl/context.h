#pragma once

#include <optional>
#include <string>
#include <vector>

namespace stillpoint::engine::render {

/// A GPU or a software renderer that EGL can draw with.
struct Device {
  std::string name;     ///< The renderer's name and its OpenGL version.
  bool usable = false;  ///< Whether it supports OpenGL 4.5.
};

/// Lists the devices in EGL's order, which puts Mesa's software renderer last. No context is current afterward.
std::vector<Device> list_devices();

/// Sets environment variables so that the next display that EGL or GLX opens uses Mesa's llvmpipe.
void prefer_software_driver();

/// Returns a message for the user that `driver` is too old, and that the software renderer is used instead.
std::string software_notice(const std::string& driver);

/// Returns the renderer's name and the OpenGL version of the current context.
std::string driver_name();

/// A headless OpenGL 4.5 context, which is current on the thread that created it.
class Context {
 public:
  /// `device` is an index into `list_devices` or a part of a device's name. If none matches, this throws an `Error`
  /// that lists the choices. Without `device`, it takes the first GPU that has OpenGL 4.5, or else Mesa's software
  /// renderer. If neither exists, it throws an exception that says what was found and what to install.
  explicit Context(const std::optional<std::string>& device = std::nullopt);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  void make_current() const;
  /// Returns the name of a driver that was skipped for being too old, or an empty string.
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
