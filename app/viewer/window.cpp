#include "viewer/window.h"

#include <algorithm>
#include <stdexcept>
#include <thread>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include "graphics/gl/context.h"

namespace stillpoint::engine::viewer {
namespace {

/// A button that comes up within this many pixels of where it went down is a click.
constexpr double click_pixels = 4.0;
/// The panels are laid out for a window of this size, at a scale of 1.
constexpr glm::ivec2 usual_size{1280, 720};

bool is_wayland() {
#if GLFW_VERSION_MAJOR * 100 + GLFW_VERSION_MINOR >= 304
  return glfwGetPlatform() == GLFW_PLATFORM_WAYLAND;
#else
  return std::string_view(glfwGetVersionString()).find("Wayland") != std::string_view::npos;
#endif
}

/// Returns the default size in window coordinates, which are pixels on X11. Wayland applies the display's scale itself.
glm::ivec2 default_size() {
  GLFWmonitor* const monitor = glfwGetPrimaryMonitor();
  if (monitor == nullptr || is_wayland()) return usual_size;
  float scale = 1.0F;
  glm::ivec2 room(0);
  glfwGetMonitorContentScale(monitor, &scale, nullptr);
  glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.x, &room.y);
  const glm::vec2 max_scale = glm::vec2(room) / glm::vec2(usual_size);
  if (room.x > 0 && room.y > 0) scale = std::min({scale, max_scale.x, max_scale.y});
  return glm::round(glm::vec2(usual_size) * scale);
}

void start_glfw() {
  if (glfwInit() == GLFW_TRUE) return;
  throw std::runtime_error(
      "there is no display to open a window on. For pictures without one, try: stillpoint tour WORLD -o DIR");
}

/// Returns null if the driver lacks OpenGL 4.5.
GLFWwindow* create_window(const std::optional<glm::ivec2>& wanted) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_ALPHA_BITS, 0);
  const glm::ivec2 size = wanted ? *wanted : default_size();
  return glfwCreateWindow(size.x, size.y, "Stillpoint", nullptr, nullptr);
}

/// Reads the name and version of the display's driver through a hidden window. The result is empty if it has no OpenGL.
std::string current_driver() {
  glfwDefaultWindowHints();
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  GLFWwindow* const probe = glfwCreateWindow(16, 16, "", nullptr, nullptr);
  if (probe == nullptr) return {};
  glfwMakeContextCurrent(probe);
  // This avoids libepoxy, which would keep pointers into a library that is about to be unloaded.
  const auto get_string = reinterpret_cast<const char* (*)(unsigned)>(glfwGetProcAddress("glGetString"));
  constexpr unsigned renderer = 0x1F01;
  constexpr unsigned version = 0x1F02;
  std::string name = std::string(get_string(renderer)) + ", OpenGL " + get_string(version);
  glfwDestroyWindow(probe);
  return name;
}

Window& owner(GLFWwindow* window) { return *static_cast<Window*>(glfwGetWindowUserPointer(window)); }

/// Tests the pointer's current position against the last frame's panels.
bool is_over_panels(const glm::dvec2& pointer) {
  const ImVec2 at(static_cast<float>(pointer.x), static_cast<float>(pointer.y));
  return std::ranges::any_of(ImGui::GetCurrentContext()->Windows, [&](const ImGuiWindow* panel) {
    return panel->Active && (panel->Flags & ImGuiWindowFlags_NoMouseInputs) == 0 && panel->Rect().Contains(at);
  });
}

/// The panels are laid out in the window's coordinates. On X11 those are pixels, but Wayland has scaled them already.
/// They grow with the display's scale only as far as the window has.
float scale_of_panels(GLFWwindow* window) {
  float scale = 1.0F;
  glm::ivec2 size(0);
  int pixels = 0;
  glfwGetWindowContentScale(window, &scale, nullptr);
  glfwGetWindowSize(window, &size.x, &size.y);
  glfwGetFramebufferSize(window, &pixels, nullptr);
  if (pixels > 0) scale *= static_cast<float>(size.x) / static_cast<float>(pixels);
  return std::max(std::min(scale, static_cast<float>(size.y) / usual_size.y), 1.0F);
}

void style_panels(float scale) {
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  ImFontConfig font;
  font.SizePixels = std::round(13.0F * scale);
  io.Fonts->AddFontDefault(&font);
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowRounding = 5.0F;
  style.FrameRounding = style.GrabRounding = 3.0F;
  style.WindowBorderSize = 0.0F;
  style.Colors[ImGuiCol_WindowBg] = {0.06F, 0.07F, 0.09F, 0.86F};
  style.Colors[ImGuiCol_TextDisabled] = {0.62F, 0.66F, 0.72F, 1.0F};
  // A slider's number must show through its grip.
  style.Colors[ImGuiCol_SliderGrab].w = style.Colors[ImGuiCol_SliderGrabActive].w = 0.45F;
  style.ScaleAllSizes(font.SizePixels / 13.0F);
}

}  // namespace

Window::Window(const std::optional<glm::ivec2>& size) {
  start_glfw();
  window_ = create_window(size);
  if (window_ == nullptr) {
    const std::string driver = current_driver();
    glfwTerminate();
    render::prefer_software_driver();
    start_glfw();
    window_ = create_window(size);
    if (window_ == nullptr) {
      glfwTerminate();
      throw std::runtime_error(
          (driver.empty() ? "the display has no OpenGL. Install your GPU's driver, or Mesa (libgl1, libglx-mesa0, "
                            "libgl1-mesa-dri)"
                          : "the graphics driver (" + driver +
                                ") is below OpenGL 4.5, and no software renderer has that either. Install the llvmpipe "
                                "driver of Mesa 20.2 or later") +
          "; or for pictures without a window, try: stillpoint tour WORLD --renderer raycast -o DIR");
    }
    notice_ = render::software_notice(driver.empty() ? "none was found" : driver);
  }
  glfwMakeContextCurrent(window_);
  // A Wayland compositor asks a hidden window for no frames, so a swap that waited for one would stop the world, and a
  // server would drop the player. The compositor never tears, so a timer does as well.
  glfwSwapInterval(is_wayland() ? 0 : 1);
  if (is_wayland()) {
    GLFWmonitor* const monitor = glfwGetPrimaryMonitor();
    const GLFWvidmode* const mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
    frame_period_ = std::chrono::microseconds(1000000 / std::max(mode != nullptr ? mode->refreshRate : 0, 60));
  }
  glfwSetWindowUserPointer(window_, this);

  ImGui::CreateContext();
  style_panels(scale_of_panels(window_));
  ImGui_ImplGlfw_InitForOpenGL(window_, false);
  ImGui_ImplOpenGL3_Init("#version 450 core");

  glfwSetWindowFocusCallback(window_, ImGui_ImplGlfw_WindowFocusCallback);
  glfwSetCursorEnterCallback(window_, ImGui_ImplGlfw_CursorEnterCallback);
  glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int code, int action, int modifiers) {
    if (key >= 0) owner(window).on_key({key, code, action, modifiers});
  });
  glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned letter) { owner(window).on_letter(letter); });
  glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int button, int action, int modifiers) {
    ImGui_ImplGlfw_MouseButtonCallback(window, button, action, modifiers);
    owner(window).on_button(button, action);
  });
  glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) {
#if IMGUI_VERSION_NUM >= 18700
    ImGui_ImplGlfw_CursorPosCallback(window, x, y);
#endif
    owner(window).on_move({x, y});
  });
  glfwSetScrollCallback(window_, [](GLFWwindow* window, double x, double y) {
    ImGui_ImplGlfw_ScrollCallback(window, x, y);
    if (!is_over_panels(owner(window).pointer_)) owner(window).input_.wheel += y;
  });
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
  glfwDestroyWindow(window_);
  glfwTerminate();
}

bool Window::is_open() const { return glfwWindowShouldClose(window_) == GLFW_FALSE; }

glm::ivec2 Window::size() const {
  glm::ivec2 size(0);
  if (glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_FALSE) glfwGetFramebufferSize(window_, &size.x, &size.y);
  return size;
}

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

void Window::on_key(const Keystroke& stroke) {
  const bool typing = takes_letters_ = ImGui::GetIO().WantTextInput || frames_to_field_ > 0;
  if (stroke.action == GLFW_RELEASE) down_.reset(stroke.key);
  if (typing || stroke.action == GLFW_RELEASE) typed_.push_back(stroke);
  if (typing || stroke.action != GLFW_PRESS) return;
  down_.set(stroke.key);
  input_.held.set(stroke.key);
  input_.pressed.push_back(stroke.key);
  if (std::ranges::count(actions_of({.pressed = {stroke.key}}), Action::go_to) > 0) frames_to_field_ = 8;
}

void Window::on_letter(unsigned letter) {
  if (takes_letters_ || ImGui::GetIO().WantTextInput) typed_.push_back({-1, static_cast<int>(letter), 0, 0});
}

void Window::on_button(int button, int action) {
  input_.mouse_used = true;
  glm::ivec2 size(1);
  glfwGetWindowSize(window_, &size.x, &size.y);
  if (action == GLFW_RELEASE && button == GLFW_MOUSE_BUTTON_LEFT && dragged_.value_or(HUGE_VAL) < click_pixels)
    input_.click = pointer_ / glm::dvec2(size);
  dragged_ = action == GLFW_PRESS && !is_over_panels(pointer_) ? std::optional(0.0) : std::nullopt;
  if (button == GLFW_MOUSE_BUTTON_LEFT) left_down_ = dragged_.has_value();
  input_.left_held |= left_down_;
}

void Window::on_move(const glm::dvec2& pointer) {
  const glm::dvec2 delta = pointer - std::exchange(pointer_, pointer);
  input_.mouse_used = true;
  if (!dragged_) return;
  *dragged_ += glm::length(delta);
  if (*dragged_ < click_pixels) return;
  int height = 1;
  glfwGetWindowSize(window_, nullptr, &height);
  input_.drag += delta / static_cast<double>(std::max(height, 1));
}

void Window::feed_panels() {
  frames_to_field_ = ImGui::GetIO().WantTextInput ? 0 : std::max(frames_to_field_ - 1, 0);
  if (frames_to_field_ > 0) return;
  for (bool pressed = false; !typed_.empty(); typed_.pop_front()) {
    const Keystroke& stroke = typed_.front();
    if (pressed && stroke.key >= 0) return;
    if (stroke.key < 0) {
      ImGui_ImplGlfw_CharCallback(window_, static_cast<unsigned>(stroke.code));
    } else {
      ImGui_ImplGlfw_KeyCallback(window_, stroke.key, stroke.code, stroke.action, stroke.modifiers);
      pressed = stroke.action == GLFW_PRESS;
    }
  }
}

void Window::read_gamepad() {
  const std::bitset<16> before = std::exchange(input_.buttons_held, {});
  for (int joystick = GLFW_JOYSTICK_1; joystick <= GLFW_JOYSTICK_LAST; ++joystick) {
    GLFWgamepadstate state{};
    if (glfwGetGamepadState(joystick, &state) == GLFW_FALSE) continue;
    std::ranges::copy(state.axes, input_.axes.begin());
    for (int button = 0; button <= GLFW_GAMEPAD_BUTTON_LAST; ++button)
      input_.buttons_held[button] = state.buttons[button] == GLFW_PRESS;
    break;
  }
  input_.buttons_pressed = input_.buttons_held & ~before;
}

Input Window::begin_frame() {
  input_ = {.held = down_, .left_held = left_down_, .buttons_held = input_.buttons_held};
  if (size().x * size().y == 0) glfwWaitEventsTimeout(0.1);
  glfwPollEvents();
  glm::ivec2 extent(1);
  glfwGetWindowSize(window_, &extent.x, &extent.y);
  if (!is_over_panels(pointer_)) input_.pointer = pointer_ / glm::dvec2(glm::max(extent, 1));
  read_gamepad();
  feed_panels();
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
  return input_;
}

void Window::end_frame() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  glfwSwapBuffers(window_);
  next_frame_ = std::max(next_frame_ + frame_period_, std::chrono::steady_clock::now());
  std::this_thread::sleep_until(next_frame_);
}

}  // namespace stillpoint::engine::viewer
