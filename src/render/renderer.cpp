#include "render/renderer.h"

#include <algorithm>
#include <cmath>

#include "render/context.h"
#include "render/light_pass.h"
#include "render/terrain_pass.h"

namespace stillpoint::engine {

using render::Object;
using render::Window;

namespace {

/// Samples in one window, at most. It bounds the framebuffers' memory at 40 MB, whatever the picture's size.
constexpr glm::ivec2 max_window{2560, 720};

std::vector<Window> windows_of(const Lens& lens, int samples) {
  const glm::ivec2 whole(lens.width, lens.height);
  const glm::ivec2 most = max_window / samples;
  std::vector<Window> windows;
  for (int y = 0; y < whole.y; y += most.y) {
    for (int x = 0; x < whole.x; x += most.x)
      windows.push_back({{x, y}, glm::min(most, whole - glm::ivec2(x, y)), samples});
  }
  return windows;
}

/// Reads the bound framebuffer into a window of a picture whose top row is first.
template <class Element>
void read_window(const Lens& lens, const Window& window, GLenum layout, GLenum type, int channels,
                 std::vector<Element>& picture) {
  const std::size_t row = static_cast<std::size_t>(window.size.x) * channels;
  std::vector<Element> pixels(row * window.size.y);
  glReadPixels(0, 0, window.size.x, window.size.y, layout, type, pixels.data());
  render::check_errors();
  for (int y = 0; y < window.size.y; ++y) {
    const std::size_t line = lens.height - 1 - window.corner.y - y;
    std::copy_n(&pixels[y * row], row, &picture[(line * lens.width + window.corner.x) * channels]);
  }
}

struct Targets {
  Targets() = default;
  explicit Targets(const Window& window) : size(window.size), samples(window.samples) {
    const auto target = [](GLenum format, const glm::ivec2& pixels) {
      return render::make_texture(GL_TEXTURE_2D, format, {pixels, 1}, GL_NEAREST);
    };
    constexpr std::array<GLenum, 5> formats{GL_RGBA8, GL_RGBA8, GL_RGBA8, GL_R32F, GL_DEPTH_COMPONENT32F};
    for (std::size_t k = 0; k < formats.size(); ++k) unlit[k] = target(formats[k], size * samples);
    lit = target(GL_RGBA8, size);
    const auto& [color, tilt, cover, height, depth] = unlit;
    unlit_frame = render::make_framebuffer({&color, &tilt, &cover, &height}, &depth);
    lit_frame = render::make_framebuffer({&lit}, nullptr);
  }

  glm::ivec2 size{0};
  int samples = 0;
  std::array<Object, render::LightPass::first_own_unit> unlit;
  Object lit;
  Object unlit_frame;
  Object lit_frame;
};

}  // namespace

struct Renderer::State {
  render::Context context;
  render::TerrainPass terrain{context.is_software()};
  render::LightPass light;
  Targets targets;

  void draw_terrain(const DrawList& list, const Window& window, bool wireframe) {
    if (window.size.x > targets.size.x || window.size.y > targets.size.y || window.samples > targets.samples) {
      targets = Targets(window);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, targets.unlit_frame.name());
    glViewport(0, 0, window.size.x * window.samples, window.size.y * window.samples);
    glEnable(GL_DEPTH_TEST);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    terrain.draw(list, window, wireframe);
  }
};

Renderer::Renderer() : state_(std::make_unique<State>()) {
  // Reversed depth: floats are densest near 0, which is where the far distances are.
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glDepthFunc(GL_GREATER);
  glClearDepth(0.0);
  glEnable(GL_CULL_FACE);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  render::check_errors();
}

Renderer::~Renderer() { state_->context.make_current(); }

const std::string& Renderer::device() const { return state_->context.device(); }

Picture Renderer::picture(const DrawList& list, const RenderOptions& options) {
  State& state = *state_;
  const Lens& lens = list.eye.lens;
  state.context.make_current();
  state.terrain.prepare(list);
  state.light.prepare(list);
  Picture picture(lens.width, lens.height);
  for (const Window& window : windows_of(lens, options.samples)) {
    state.draw_terrain(list, window, options.wireframe);
    glBindFramebuffer(GL_FRAMEBUFFER, state.targets.lit_frame.name());
    glViewport(0, 0, window.size.x, window.size.y);
    glDisable(GL_DEPTH_TEST);
    for (GLuint unit = 0; unit < state.targets.unlit.size(); ++unit)
      glBindTextureUnit(unit, state.targets.unlit[unit].name());
    // Mesa's software renderer compiles a shader twice if it writes every channel.
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_FALSE);
    state.light.draw(lens, window);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    read_window(lens, window, GL_RGB, GL_UNSIGNED_BYTE, 3, picture.rgb);
  }
  return picture;
}

DepthPicture Renderer::depth(const DrawList& list) {
  const Lens& lens = list.eye.lens;
  state_->context.make_current();
  state_->terrain.prepare(list);
  DepthPicture depth{lens.width, lens.height, std::vector<float>(static_cast<std::size_t>(lens.width) * lens.height)};
  for (const Window& window : windows_of(lens, 1)) {
    state_->draw_terrain(list, window, false);
    read_window(lens, window, GL_DEPTH_COMPONENT, GL_FLOAT, 1, depth.meters);
  }
  for (float& value : depth.meters)
    value = value > 0.0F ? static_cast<float>(render::near_distance) / value : HUGE_VALF;
  return depth;
}

}  // namespace stillpoint::engine
