#include "render/context.h"

#include <array>
#include <stdexcept>

#include <dlfcn.h>
#include <epoxy/egl.h>
#include <epoxy/gl.h>

namespace stillpoint::engine::render {
namespace {

/// libepoxy aborts on the first call into a library that is missing.
bool has_library(const char* name) { return dlopen(name, RTLD_LAZY | RTLD_LOCAL) != nullptr; }

bool has_client_extension(const char* name) { return epoxy_has_egl_extension(EGL_NO_DISPLAY, name); }

}  // namespace

Context::Context() {
  if (has_library("libEGL.so.1") && (has_library("libOpenGL.so.0") || has_library("libGL.so.1")) &&
      has_client_extension("EGL_EXT_platform_base")) {
    // Devices come first, since some GPU drivers lack the surfaceless platform. Mesa lists its software device last.
    std::array<EGLDeviceEXT, 16> devices{};
    EGLint count = 0;
    if (has_client_extension("EGL_EXT_platform_device") && has_client_extension("EGL_EXT_device_enumeration")) {
      eglQueryDevicesEXT(devices.size(), devices.data(), &count);
    }
    for (int k = 0; k < count; ++k) {
      if (open(eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[k], nullptr))) return;
    }
    if (has_client_extension("EGL_MESA_platform_surfaceless") &&
        open(eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr))) {
      return;
    }
  }
  throw std::runtime_error(
      "no usable OpenGL 4.5 was found through EGL. Install your GPU's driver, or Mesa, which needs no GPU. On Debian "
      "or Ubuntu: sudo apt-get install libegl1 libopengl0 libegl-mesa0 libgl1-mesa-dri");
}

bool Context::open(void* display) {
  if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE) return false;
  if (eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) return false;
  constexpr std::array<EGLint, 7> attributes{
      EGL_CONTEXT_MAJOR_VERSION,           4,       EGL_CONTEXT_MINOR_VERSION, 5, EGL_CONTEXT_OPENGL_PROFILE_MASK,
      EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
  EGLContext context = eglCreateContext(display, nullptr, EGL_NO_CONTEXT, attributes.data());
  if (context == EGL_NO_CONTEXT) return false;
  if (eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_FALSE) {
    eglDestroyContext(display, context);
    return false;
  }
  display_ = display;
  context_ = context;
  return true;
}

void Context::make_current() const {
  eglBindAPI(EGL_OPENGL_API);
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_);
}

// The display stays initialized: it is shared with every other context of the process.
Context::~Context() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_, context_);
}

}  // namespace stillpoint::engine::render
