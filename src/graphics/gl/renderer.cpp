#include "graphics/gl/renderer.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "graphics/gl/bintree_pass.h"
#include "graphics/gl/context.h"
#include "graphics/gl/light_pass.h"
#include "graphics/gl/model_pass.h"
#include "graphics/gl/terrain_pass.h"

namespace stillpoint::engine {

using render::Object;
using render::Window;

namespace {

/// Samples in one window, at most. It bounds the framebuffers' memory at 40 MB, whatever the picture's size.
constexpr glm::ivec2 max_window{2560, 720};

std::vector<Window> windows_of(const Lens& lens, const Rows& rows, int samples) {
  // Windows count from the bottom, and rows from the top.
  const glm::ivec2 whole(lens.width, lens.height - rows.top);
  const glm::ivec2 most = max_window / samples;
  std::vector<Window> windows;
  for (int y = whole.y - rows.count_in(lens.height); y < whole.y; y += most.y) {
    for (int x = 0; x < whole.x; x += most.x)
      windows.push_back({{x, y}, glm::min(most, whole - glm::ivec2(x, y)), samples});
  }
  return windows;
}

/// Reads the bound framebuffer into a window of some rows of a picture, of which the top one is first.
template <class Element>
void read_window(const Lens& lens, const Rows& rows, const Window& window, GLenum layout, GLenum type, int channels,
                 std::vector<Element>& picture) {
  const std::size_t row = static_cast<std::size_t>(window.size.x) * channels;
  std::vector<Element> pixels(row * window.size.y);
  glReadPixels(0, 0, window.size.x, window.size.y, layout, type, pixels.data());
  render::check_errors();
  for (int y = 0; y < window.size.y; ++y) {
    const std::size_t line = lens.height - 1 - window.corner.y - y - rows.top;
    std::copy_n(&pixels[y * row], row, &picture[(line * lens.width + window.corner.x) * channels]);
  }
}

Object target(GLenum format, const glm::ivec2& pixels) { return render::make_target(format, pixels, GL_NEAREST); }

/// A color texture to draw into.
struct Canvas {
  Canvas() = default;
  Canvas(GLenum format, const glm::ivec2& pixels)
      : size(pixels), texture(target(format, pixels)), frame(render::make_framebuffer({&texture}, nullptr)) {}

  glm::ivec2 size{0};
  Object texture;
  Object frame;
};

struct ShadowMaps {
  ShadowMaps() = default;
  explicit ShadowMaps(int texels)
      : side(texels),
        texture(render::make_texture(GL_TEXTURE_2D_ARRAY, GL_DEPTH_COMPONENT16, {side, side, render::max_cascades},
                                     GL_LINEAR)),
        frame(render::make_framebuffer({}, nullptr)) {
    glTextureParameteri(texture.name(), GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTextureParameteri(texture.name(), GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
    glNamedFramebufferReadBuffer(frame.name(), GL_NONE);
  }

  int side = 0;
  Object texture;
  Object frame;
};

/// The samples of a window that a body and its air may cover: their corner and their size.
glm::ivec4 bounds_of(const DrawList& list, const Window& window) {
  const glm::ivec2 whole = window.size * window.samples;
  const glm::dvec3 center = -(list.eye.position - Position{}) * list.eye.body_from_eye;
  const double radius = list.setting.shape.radius() + std::max(Air(list.setting).top(), max_height);
  if (-center.z < 1.01 * radius) return {0, 0, whole};
  glm::dvec2 low(HUGE_VAL);
  glm::dvec2 high(-HUGE_VAL);
  for (const double depth : {-center.z - radius, -center.z + radius}) {
    low = glm::min(low, (glm::dvec2(center) - radius) / depth);
    high = glm::max(high, (glm::dvec2(center) + radius) / depth);
  }
  const Lens& lens = list.eye.lens;
  const auto sample = [&](const glm::dvec2& at, double margin) {
    const glm::dvec2 pixel = at * lens.focal_length() + glm::dvec2(lens.width, lens.height) / 2.0 + margin;
    return glm::ivec2(
        glm::clamp((pixel - glm::dvec2(window.corner)) * (1.0 * window.samples), glm::dvec2(0.0), glm::dvec2(whole)));
  };
  return {sample(low, -1.0), sample(high, 2.0) - sample(low, -1.0)};
}

struct Targets {
  explicit Targets(const Window& window) : size(window.size), samples(window.samples) {
    constexpr std::array<GLenum, 5> formats{GL_RGBA8, GL_RGBA8, GL_RGBA8, GL_R32F, GL_DEPTH_COMPONENT32F};
    for (std::size_t k = 0; k < formats.size(); ++k) unlit[k] = target(formats[k], size * samples);
    lit = {GL_RGBA8, size};
    const auto& [color, tilt, cover, height, depth] = unlit;
    unlit_frame = render::make_framebuffer({&color, &tilt, &cover, &height}, &depth);
  }

  glm::ivec2 size{0};
  int samples = 0;
  std::array<Object, render::LightPass::first_own_unit> unlit;
  Object unlit_frame;
  Canvas lit;
  Canvas backdrop;  ///< Of the bodies behind the nearest, once there are any.
};

}  // namespace

struct Renderer::State {
  explicit State(std::unique_ptr<render::Context> own) : context(std::move(own)) { render::check_errors(); }

  std::unique_ptr<render::Context> context;
  std::string device = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  bool software = device.starts_with("llvmpipe") || device.starts_with("softpipe");
  render::Backlog backlog{software};
  render::TerrainPass terrain{backlog};
  std::optional<render::BintreePass> bintree_pass;
  render::ModelPass models{backlog};
  render::LightPass light;
  Targets targets{{{0, 0}, {3, 3}}};
  ShadowMaps shadows{3};
  Canvas no_backdrop{GL_RGBA16F, {3, 3}};
  Canvas kept;

  /// Its shaders are compiled only if it is used.
  render::BintreePass& bintree() { return bintree_pass ? *bintree_pass : bintree_pass.emplace(); }

  /// A window's panels may have changed any of this.
  void begin() const {
    if (context) context->make_current();
    // Reversed depth: floats are densest near 0, which is where the far distances are.
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glDepthFunc(GL_GREATER);
    glClearDepth(0.0);
    glEnable(GL_CULL_FACE);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    // It is on at the start, and would let a driver add noise to the bytes of normals and surface types.
    glDisable(GL_DITHER);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
  }

  void end(const DrawList& list) {
    terrain.end_frame(list.moving);
    if (bintree_pass) bintree_pass->end_frame();
    models.end_frame(list.moving);
  }

  void upload_skies(const DrawList& list) {
    for (const DrawList& other : list.beyond) light.upload(other);
    light.upload(list);
  }

  std::vector<render::Cascade> draw_shadows(const DrawList& list) {
    std::vector<render::Cascade> cascades = render::fit_cascades(list);
    if (cascades.empty()) return cascades;
    if (const int side = render::shadow_side(list.eye.lens); side != shadows.side) shadows = ShadowMaps(side);
    glBindFramebuffer(GL_FRAMEBUFFER, shadows.frame.name());
    glViewport(0, 0, shadows.side, shadows.side);
    glEnable(GL_DEPTH_TEST);
    // What is nearer the sun than a cascade is flattened onto its face.
    glEnable(GL_DEPTH_CLAMP);
    for (int layer = 0; layer < std::ssize(cascades); ++layer) {
      glNamedFramebufferTextureLayer(shadows.frame.name(), GL_DEPTH_ATTACHMENT, shadows.texture.name(), 0, layer);
      glClear(GL_DEPTH_BUFFER_BIT);
      list.terrain.bintree ? bintree().draw_shadows(list, cascades[layer])
                           : terrain.draw_shadows(list, cascades[layer]);
      models.draw_shadows(list, cascades[layer]);
    }
    glDisable(GL_DEPTH_CLAMP);
    return cascades;
  }

  void fit_targets(const Window& window) {
    if (window.size.x > targets.size.x || window.size.y > targets.size.y || window.samples > targets.samples) {
      targets = Targets(window);
    }
  }

  void draw_unlit(const DrawList& list, const Window& window, const RenderOptions& options,
                  render::ModelPass::Target purpose = render::ModelPass::Target::picture) {
    glBindFramebuffer(GL_FRAMEBUFFER, targets.unlit_frame.name());
    glViewport(0, 0, window.size.x * window.samples, window.size.y * window.samples);
    glEnable(GL_DEPTH_TEST);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    // Mesa may cull a triangle before it snaps the corners to its grid. One seen edge on can turn to face the eye in
    // the snap, and would leave a pinhole.
    glDisable(GL_CULL_FACE);
    list.terrain.bintree ? bintree().draw(list, window, options) : terrain.draw(list, window, options);
    glEnable(GL_CULL_FACE);
    models.draw(list, window, purpose, options.wireframe);
    glDisable(GL_DEPTH_TEST);
    for (GLuint unit = 0; unit < targets.unlit.size(); ++unit) glBindTextureUnit(unit, targets.unlit[unit].name());
    glBindTextureUnit(render::LightPass::shadow_unit, shadows.texture.name());
  }

  void draw_backdrop(const DrawList& list, const Window& window, const RenderOptions& options) {
    if (targets.backdrop.size != targets.size * targets.samples)
      targets.backdrop = {GL_RGBA16F, targets.size * targets.samples};
    constexpr std::array<float, 4> empty{0.0F, 0.0F, 0.0F, 1.0F};
    glClearNamedFramebufferfv(targets.backdrop.frame.name(), GL_COLOR, 0, empty.data());
    glBindTextureUnit(render::LightPass::backdrop_unit, no_backdrop.texture.name());
    for (const DrawList& other : list.beyond) {
      const glm::ivec4 bounds = bounds_of(other, window);
      if (bounds.z == 0 || bounds.w == 0) continue;
      glScissor(bounds.x, bounds.y, bounds.z, bounds.w);
      glEnable(GL_SCISSOR_TEST);
      draw_unlit(other, window, options);
      glDisable(GL_SCISSOR_TEST);
      light.draw_clouds(other, window);
      glEnable(GL_SCISSOR_TEST);
      glBindFramebuffer(GL_FRAMEBUFFER, targets.backdrop.frame.name());
      glViewport(0, 0, window.size.x * window.samples, window.size.y * window.samples);
      glEnable(GL_BLEND);
      glBlendFuncSeparate(GL_ONE, GL_SRC_ALPHA, GL_ZERO, GL_SRC_ALPHA);
      light.draw_behind(other, window);
      glDisable(GL_BLEND);
    }
    glDisable(GL_SCISSOR_TEST);
  }

  /// Calls `take(window)` while each one's pixels are in the bound framebuffer.
  void draw(const DrawList& list, const RenderOptions& options, const Rows& rows,
            const std::function<void(const Window&)>& take) {
    begin();
    upload_skies(list);
    const std::vector<render::Cascade> cascades = options.shadows ? draw_shadows(list) : std::vector<render::Cascade>();
    for (const Window& window : windows_of(list.eye.lens, rows, options.samples)) {
      fit_targets(window);
      if (!list.beyond.empty()) draw_backdrop(list, window, options);
      draw_unlit(list, window, options);
      light.draw_clouds(list, window);
      glBindFramebuffer(GL_FRAMEBUFFER, targets.lit.frame.name());
      glViewport(0, 0, window.size.x, window.size.y);
      glBindTextureUnit(render::LightPass::backdrop_unit,
                        (list.beyond.empty() ? no_backdrop : targets.backdrop).texture.name());
      // Mesa's software renderer compiles a shader twice if it writes every channel.
      glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_FALSE);
      light.draw(list, window, cascades);
      glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
      take(window);
    }
    end(list);
  }
};

Renderer::Renderer(const std::optional<std::string>& device)
    : state_(std::make_unique<State>(std::make_unique<render::Context>(device))) {}

Renderer::Renderer(CurrentContext /*context*/) : state_(std::make_unique<State>(nullptr)) {}

Renderer::~Renderer() {
  if (state_->context) state_->context->make_current();
}

const std::string& Renderer::device() const { return state_->device; }

bool Renderer::is_software() const { return state_->software; }

std::string Renderer::notice() const {
  const bool fell_back = state_->context && state_->software && !state_->context->old_driver().empty();
  return fell_back ? render::software_notice(state_->context->old_driver()) : std::string();
}

void Renderer::upload(const DrawList& list) {
  state_->begin();
  state_->upload_skies(list);
  for (const DrawList& other : list.beyond) state_->terrain.upload(other);
  state_->terrain.upload(list);
  state_->models.upload(list);
  state_->end(list);
}

Picture Renderer::picture(const DrawList& list, const RenderOptions& options, const Rows& rows) {
  const Lens& lens = list.eye.lens;
  Picture picture(lens.width, rows.count_in(lens.height));
  state_->draw(list, options, rows, [&](const Window& window) {
    read_window(lens, rows, window, GL_RGB, GL_UNSIGNED_BYTE, 3, picture.rgb);
  });
  return picture;
}

void Renderer::draw(const DrawList& list, const RenderOptions& options) {
  Canvas& kept = state_->kept;
  const glm::ivec2 size(list.eye.lens.width, list.eye.lens.height);
  state_->draw(list, options, {}, [&](const Window& window) {
    if (kept.size != size) kept = {GL_RGBA8, size};
    glCopyTextureSubImage2D(kept.texture.name(), 0, window.corner.x, window.corner.y, 0, 0, window.size.x,
                            window.size.y);
  });
  render::check_errors();
}

void Renderer::show(const glm::ivec2& size) const {
  const Canvas& kept = state_->kept;
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
  if (kept.size.x == 0) {
    glClear(GL_COLOR_BUFFER_BIT);
    return;
  }
  glBlitNamedFramebuffer(kept.frame.name(), 0, 0, 0, kept.size.x, kept.size.y, 0, 0, size.x, size.y,
                         GL_COLOR_BUFFER_BIT, GL_LINEAR);
}

DepthPicture Renderer::depth(const DrawList& list, const Rows& rows) {
  const Lens& lens = list.eye.lens;
  state_->begin();
  DepthPicture depth = blank_depth(lens.width, rows.count_in(lens.height));
  for (const Window& window : windows_of(lens, rows, 1)) {
    state_->fit_targets(window);
    state_->draw_unlit(list, window, {}, render::ModelPass::Target::depth);
    read_window(lens, rows, window, GL_DEPTH_COMPONENT, GL_FLOAT, 1, depth.meters);
  }
  state_->end(list);
  for (float& value : depth.meters)
    value = value > 0.0F ? static_cast<float>(render::near_distance) / value : HUGE_VALF;
  return depth;
}

}  // namespace stillpoint::engine
