#include "graphics/gl/context.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <stdexcept>

#include <dlfcn.h>
#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <fmt/format.h>

#include "base/errors.h"

namespace stillpoint::engine::render {
namespace {

constexpr std::array<EGLint, 7> version_4_5{
    EGL_CONTEXT_MAJOR_VERSION,           4,       EGL_CONTEXT_MINOR_VERSION, 5, EGL_CONTEXT_OPENGL_PROFILE_MASK,
    EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};

/// libepoxy aborts on the first call into a library that is missing.
bool has_library(const char* name) { return dlopen(name, RTLD_LAZY | RTLD_LOCAL) != nullptr; }

bool has_client_extension(const char* name) { return epoxy_has_egl_extension(EGL_NO_DISPLAY, name); }

/// Returns a display for each device, or Mesa's surfaceless display if EGL cannot list devices.
std::vector<EGLDisplay> find_displays() {
  if (!has_library("libEGL.so.1") || !(has_library("libOpenGL.so.0") || has_library("libGL.so.1")) ||
      !has_client_extension("EGL_EXT_platform_base"))
    return {};
  std::array<EGLDeviceEXT, 64> devices{};
  EGLint count = 0;
  if (has_client_extension("EGL_EXT_platform_device") && has_client_extension("EGL_EXT_device_enumeration"))
    eglQueryDevicesEXT(devices.size(), devices.data(), &count);
  std::vector<EGLDisplay> displays(count);
  for (int k = 0; k < count; ++k) displays[k] = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[k], nullptr);
  if (count == 0 && has_client_extension("EGL_MESA_platform_surfaceless"))
    displays.push_back(eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
  return displays;
}

/// Creates a context and makes it current, or returns `EGL_NO_CONTEXT`. Null attributes accept any OpenGL version.
EGLContext enter_context(EGLDisplay display, const EGLint* attributes) {
  if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE ||
      eglBindAPI(EGL_OPENGL_API) == EGL_FALSE)
    return EGL_NO_CONTEXT;
  EGLContext context = eglCreateContext(display, nullptr, EGL_NO_CONTEXT, attributes);
  if (context == EGL_NO_CONTEXT || eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE)
    return context;
  eglDestroyContext(display, context);
  return EGL_NO_CONTEXT;
}

void leave_context(EGLDisplay display, EGLContext context) {
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display, context);
}

/// Probes a display. The name is empty if the display has no OpenGL at all.
Device describe(EGLDisplay display) {
  for (const EGLint* attributes : {version_4_5.data(), static_cast<const EGLint*>(nullptr)}) {
    EGLContext context = enter_context(display, attributes);
    if (context == EGL_NO_CONTEXT) continue;
    Device device{driver_name(), attributes != nullptr};
    leave_context(display, context);
    return device;
  }
  return {};
}

bool contains_ignoring_case(std::string_view text, std::string_view part) {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  return !std::ranges::search(text, part, {}, lower, lower).empty();
}

}  // namespace

std::string driver_name() {
  const auto text = [](GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); };
  return fmt::format("{}, OpenGL {}", text(GL_RENDERER), text(GL_VERSION));
}

std::string software_notice(const std::string& driver) {
  return fmt::format("The graphics driver ({}) is below OpenGL 4.5, so Mesa's software renderer draws instead.",
                     driver);
}

void prefer_software_driver() {
  setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
  setenv("GALLIUM_DRIVER", "llvmpipe", 1);
  // GLX would otherwise go to the vendor of the X server's driver, which may not be Mesa.
  setenv("__GLX_VENDOR_LIBRARY_NAME", "mesa", 1);
  // These overrides were meant for the previous driver.
  unsetenv("MESA_GL_VERSION_OVERRIDE");
  unsetenv("MESA_GLSL_VERSION_OVERRIDE");
  unsetenv("MESA_LOADER_DRIVER_OVERRIDE");
}

std::vector<Device> list_devices() {
  std::vector<Device> devices;
  for (EGLDisplay display : find_displays()) {
    Device& device = devices.emplace_back(describe(display));
    if (device.name.empty()) device.name = "a device whose driver does not start";
  }
  return devices;
}

Context::Context(const std::optional<std::string>& device) {
  if (device) {
    open_chosen(*device);
    return;
  }
  if (open_first()) return;
  // No device has a context, so no other renderer of this process is using these displays.
  for (EGLDisplay display : find_displays()) eglTerminate(display);
  prefer_software_driver();
  if (open_first()) return;
  if (!old_driver_.empty()) {
    throw_error<std::runtime_error>(
        "the graphics driver ({}) is below OpenGL 4.5, and no software renderer has that either. Use --renderer "
        "raycast, or install the llvmpipe driver of Mesa 20.2 or later",
        old_driver_);
  }
  throw std::runtime_error(
      "no usable OpenGL 4.5 was found through EGL. Install your GPU's driver, or Mesa, which needs no GPU. On Debian "
      "or Ubuntu: sudo apt-get install libegl1 libopengl0 libegl-mesa0 libgl1-mesa-dri");
}

bool Context::open_first() {
  for (EGLDisplay display : find_displays()) {
    if (open(display)) return true;
    if (old_driver_.empty()) old_driver_ = describe(display).name;
  }
  return false;
}

void Context::open_chosen(const std::string& device) {
  const std::vector<Device> devices = list_devices();
  const std::vector<EGLDisplay> displays = find_displays();
  const bool numbered = device.size() <= 2 && device.find_first_not_of("0123456789") == std::string::npos;
  std::string choices;
  for (std::size_t k = 0; k < devices.size(); ++k) {
    const bool named = numbered ? device == std::to_string(k) : contains_ignoring_case(devices[k].name, device);
    if (named && open(displays[k])) return;
    choices += fmt::format("\n  {}: {}", k, devices[k].name);
  }
  throw_error("no device with OpenGL 4.5 has the number or the name '{}'. EGL has{}", device,
              choices.empty() ? " none" : ":" + choices);
}

bool Context::open(void* display) {
  display_ = display;
  context_ = enter_context(display, version_4_5.data());
  return context_ != EGL_NO_CONTEXT;
}

void Context::make_current() const {
  eglBindAPI(EGL_OPENGL_API);
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_);
}

// The display stays initialized: it is shared with every other context of the process.
Context::~Context() { leave_context(display_, context_); }

}  // namespace stillpoint::engine::render
