#include "graphics/gl/renderer.h"

#include <algorithm>
#include <functional>

#include "graphics/gl/bintree_pass.h"
#include "graphics/gl/context.h"
#include "graphics/gl/light_pass.h"
#include "graphics/gl/model_pass.h"
#include "graphics/gl/terrain_pass.h"

namespace stillpoint::engine {

using render::Handle;
using render::Viewport;

namespace {

/// The largest viewport without its margin, in samples. It limits the framebuffers' size for a picture of any size.
constexpr glm::ivec2 max_viewport{2560, 720};
/// The largest picture that water reflects, in pixels. Ripples blur it, so it can be small.
constexpr glm::ivec2 max_reflections{640, 360};
/// Water that is farther away than this many meters reflects only the sky, unless nearer water is in view too.
constexpr double reflection_range = 30000.0;

std::vector<Viewport> viewports_of(const Lens& lens, const Rows& rows, int samples) {
  // Viewports count from the bottom, and rows from the top.
  const glm::ivec2 whole(lens.width, lens.height - rows.top);
  const glm::ivec2 most = max_viewport / samples;
  std::vector<Viewport> viewports;
  for (int y = whole.y - rows.count_in(lens.height); y < whole.y; y += most.y) {
    for (int x = 0; x < whole.x; x += most.x)
      viewports.push_back({{x, y}, glm::min(most, whole - glm::ivec2(x, y)), samples});
  }
  return viewports;
}

/// Returns a viewport with up to `margin` more of the picture's pixels on each side.
Viewport widened(const Viewport& viewport, const Lens& lens, int margin) {
  const glm::ivec2 corner = glm::max(viewport.corner - margin, 0);
  return {corner, glm::min(viewport.corner + viewport.size + margin, glm::ivec2(lens.width, lens.height)) - corner,
          viewport.samples};
}

/// Copies the bound framebuffer, starting at `from`, into a viewport's part of `picture`, which holds `rows` from the
/// top down.
template <class Element>
void read_viewport(const Lens& lens, const Rows& rows, const Viewport& viewport, const glm::ivec2& from, GLenum layout,
                   GLenum type, int channels, std::vector<Element>& picture) {
  const std::size_t row = static_cast<std::size_t>(viewport.size.x) * channels;
  std::vector<Element> pixels(row * viewport.size.y);
  glReadPixels(from.x, from.y, viewport.size.x, viewport.size.y, layout, type, pixels.data());
  render::check_errors();
  for (int y = 0; y < viewport.size.y; ++y) {
    const std::size_t line = lens.height - 1 - viewport.corner.y - y - rows.top;
    std::copy_n(&pixels[y * row], row, &picture[(line * lens.width + viewport.corner.x) * channels]);
  }
}

Handle target(GLenum format, const glm::ivec2& pixels) { return render::make_target(format, pixels, GL_NEAREST); }

/// A color texture and a framebuffer that draws into it.
struct ColorTarget {
  ColorTarget() = default;
  ColorTarget(GLenum format, const glm::ivec2& pixels, GLint filter = GL_NEAREST)
      : size(pixels),
        texture(render::make_target(format, pixels, filter)),
        framebuffer(render::make_framebuffer({&texture}, nullptr)) {}

  glm::ivec2 size{0};
  Handle texture;
  Handle framebuffer;
};

/// Returns the corner and the size, in samples, of the part of a viewport that a body and its atmosphere may cover.
glm::ivec4 scissor_of(const DrawList& list, const Viewport& viewport) {
  const glm::ivec2 whole = viewport.size * viewport.samples;
  const glm::dvec3 center = -(list.eye.position - Position{}) * list.eye.body_from_eye;
  const double radius = list.body.shape.radius() + std::max(AtmosphereModel(list.body).top(), max_height);
  if (-center.z < 1.01 * radius) return {0, 0, whole};
  Aabb<glm::dvec2> bounds;
  for (const double depth : {-center.z - radius, -center.z + radius})
    bounds.include(Aabb<glm::dvec2>{(glm::dvec2(center) - radius) / depth, (glm::dvec2(center) + radius) / depth});
  const Lens& lens = list.eye.lens;
  const auto sample = [&](const glm::dvec2& at, double margin) {
    const glm::dvec2 pixel = at * lens.focal_length() + glm::dvec2(lens.width, lens.height) / 2.0 + margin;
    return glm::ivec2(glm::clamp((pixel - glm::dvec2(viewport.corner)) * (1.0 * viewport.samples), glm::dvec2(0.0),
                                 glm::dvec2(whole)));
  };
  return {sample(bounds.low, -1.0), sample(bounds.high, 2.0) - sample(bounds.low, -1.0)};
}

/// The textures that one viewport is drawn through. The G-buffer holds color, normal, surface weights, height above the
/// sea, and depth.
struct RenderTargets {
  RenderTargets(const glm::ivec2& pixels, const glm::ivec2& samples, bool with_water)
      : gbuffer_size(samples), has_water(with_water), lit(GL_RGBA8, pixels) {
    const std::array<GLenum, 5> formats{GL_RGBA8, GL_RGBA8, GL_RGBA8,
                                        static_cast<GLenum>(has_water ? GL_RGBA32F : GL_R32F), GL_DEPTH_COMPONENT32F};
    for (std::size_t k = 0; k < formats.size(); ++k) gbuffer[k] = target(formats[k], samples);
    const auto& [color, normal, weights, height, depth] = gbuffer;
    gbuffer_framebuffer = render::make_framebuffer({&color, &normal, &weights, &height}, &depth);
  }

  glm::ivec2 gbuffer_size;
  bool has_water = false;  ///< Whether the height has the further channels of inland_water.glsl.
  std::array<Handle, render::LightPass::gbuffer_units> gbuffer;
  Handle gbuffer_framebuffer;
  ColorTarget lit;
  ColorTarget backdrop;  ///< The lit distant bodies. It is allocated when first needed.
};

}  // namespace

struct Renderer::State {
  explicit State(std::unique_ptr<render::Context> own) : context(std::move(own)) { render::check_errors(); }

  std::unique_ptr<render::Context> context;
  std::string device = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  bool software = device.starts_with("llvmpipe") || device.starts_with("softpipe");
  render::DrawThrottle throttle{software};
  render::TerrainPass terrain{throttle};
  std::optional<render::BintreePass> bintree_pass;
  render::ModelPass models{throttle};
  render::LightPass light;
  RenderTargets targets{{3, 3}, {3, 3}, false};
  render::ShadowMaps shadows;
  ColorTarget no_backdrop{GL_RGBA16F, {3, 3}};
  ColorTarget last_picture;
  ColorTarget reflections;

  /// Creates the bintree pass on first use, so that its shaders are compiled only if they are needed.
  render::BintreePass& bintree() { return bintree_pass ? *bintree_pass : bintree_pass.emplace(); }

  /// Sets the global OpenGL state, which a window's user interface may have changed.
  void begin() const {
    if (context) context->make_current();
    // Reversed depth: floats are densest near 0, which is where the far distances are.
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glDepthFunc(GL_GREATER);
    glClearDepth(0.0);
    glEnable(GL_CULL_FACE);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    // Dithering is on by default, and would let a driver add noise to the normals and the surface weights.
    glDisable(GL_DITHER);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
  }

  void end(const DrawList& list) {
    terrain.end_frame(list.realtime);
    if (bintree_pass) bintree_pass->end_frame();
    models.end_frame(list.realtime);
  }

  void fit_targets(const DrawList& list, const Viewport& viewport) {
    const auto has_water = [](const DrawList& one) { return one.body.has_inland_water; };
    const bool with_water = targets.has_water || has_water(list) || std::ranges::any_of(list.distant_bodies, has_water);
    // The reflections and a picture's viewports differ in size, and all share the targets.
    const glm::ivec2 pixels = glm::max(viewport.size, targets.lit.size);
    const glm::ivec2 samples = glm::max(viewport.size * viewport.samples, targets.gbuffer_size);
    if (pixels != targets.lit.size || samples != targets.gbuffer_size || with_water != targets.has_water)
      targets = RenderTargets(pixels, samples, with_water);
  }

  void draw_gbuffer(const DrawList& list, const Viewport& viewport, const RenderOptions& options,
                    render::ModelPass::Target purpose = render::ModelPass::Target::picture) {
    glBindFramebuffer(GL_FRAMEBUFFER, targets.gbuffer_framebuffer.name());
    glViewport(0, 0, viewport.size.x * viewport.samples, viewport.size.y * viewport.samples);
    glEnable(GL_DEPTH_TEST);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    // Mesa may cull a triangle before it snaps the corners to its grid. A triangle seen edge on can turn toward the eye
    // in the snap, and culling it would leave a pinhole.
    glDisable(GL_CULL_FACE);
    list.terrain.bintree ? bintree().draw(list, viewport, options) : terrain.draw(list, viewport, options);
    glEnable(GL_CULL_FACE);
    // Models leave the water of the ground behind them in the G-buffer.
    if (targets.has_water) glColorMaski(3, GL_TRUE, GL_FALSE, GL_FALSE, GL_FALSE);
    if (options.shows_ground_cover()) models.draw_ground_cover(list, viewport);
    models.draw(list, viewport, purpose, options.wireframe);
    glColorMaski(3, GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDisable(GL_DEPTH_TEST);
    for (GLuint unit = 0; unit < targets.gbuffer.size(); ++unit) glBindTextureUnit(unit, targets.gbuffer[unit].name());
    glBindTextureUnit(render::LightPass::shadow_unit, shadows.texture());
  }

  /// Lights the distant bodies from back to front, and blends them into the backdrop.
  void draw_backdrop(const DrawList& list, const Viewport& viewport, const RenderOptions& options) {
    if (targets.backdrop.size != targets.gbuffer_size) targets.backdrop = {GL_RGBA16F, targets.gbuffer_size};
    constexpr std::array<float, 4> empty{0.0F, 0.0F, 0.0F, 1.0F};
    glClearNamedFramebufferfv(targets.backdrop.framebuffer.name(), GL_COLOR, 0, empty.data());
    glBindTextureUnit(render::LightPass::backdrop_unit, no_backdrop.texture.name());
    for (const DrawList& other : list.distant_bodies) {
      const glm::ivec4 bounds = scissor_of(other, viewport);
      if (bounds.z == 0 || bounds.w == 0) continue;
      glScissor(bounds.x, bounds.y, bounds.z, bounds.w);
      glEnable(GL_SCISSOR_TEST);
      draw_gbuffer(other, viewport, options);
      glDisable(GL_SCISSOR_TEST);
      light.draw_clouds(other, viewport);
      glEnable(GL_SCISSOR_TEST);
      glBindFramebuffer(GL_FRAMEBUFFER, targets.backdrop.framebuffer.name());
      glViewport(0, 0, viewport.size.x * viewport.samples, viewport.size.y * viewport.samples);
      glEnable(GL_BLEND);
      glBlendFuncSeparate(GL_ONE, GL_SRC_ALPHA, GL_ZERO, GL_SRC_ALPHA);
      light.draw(other, viewport, render::LightPass::Output::backdrop);
      glDisable(GL_BLEND);
    }
    glDisable(GL_SCISSOR_TEST);
  }

  /// Draws a small picture of the whole view for water to reflect, so that no viewport or band of rows has a seam.
  /// Returns null if the view needs none.
  const Handle* draw_reflections(const DrawList& list, std::span<const render::ShadowCascade> cascades) {
    const auto reflects = [&](const DrawnPatch& patch) {
      return patch.tile->has_shore && glm::length(patch.box.center - list.eye.position) < reflection_range;
    };
    if (!list.body.has_inland_water || list.body.eye_depth > 0.0 ||
        (!list.terrain.bintree && std::ranges::none_of(list.terrain.patches, reflects)))
      return nullptr;
    DrawList reduced = list;
    reduced.distant_bodies.clear();
    Lens& lens = reduced.eye.lens;
    const double scale = std::min({0.5, 1.0 * max_reflections.x / lens.width, 1.0 * max_reflections.y / lens.height});
    const Viewport viewport{{0, 0}, glm::max(glm::ivec2(glm::round(glm::dvec2(lens.width, lens.height) * scale)), 1)};
    std::tie(lens.width, lens.height) = std::pair(viewport.size.x, viewport.size.y);
    if (reflections.size != viewport.size) reflections = {GL_RGBA16F, viewport.size, GL_LINEAR};
    fit_targets(reduced, viewport);
    draw_gbuffer(reduced, viewport, {.ground_cover = false});
    light.draw_clouds(reduced, viewport);
    glBindFramebuffer(GL_FRAMEBUFFER, reflections.framebuffer.name());
    glViewport(0, 0, viewport.size.x, viewport.size.y);
    glBindTextureUnit(render::LightPass::backdrop_unit, no_backdrop.texture.name());
    light.draw(reduced, viewport, render::LightPass::Output::reflections, cascades);
    return &reflections.texture;
  }

  /// Renders each viewport, and calls `consume(viewport, from)` while its pixels are in the bound framebuffer, with
  /// their corner at `from`.
  void draw(const DrawList& list, const RenderOptions& options, const Rows& rows,
            const std::function<void(const Viewport&, const glm::ivec2&)>& consume) {
    begin();
    light.upload(list);
    const auto cascades = options.shadows ? render::fit_cascades(list) : std::vector<render::ShadowCascade>();
    shadows.draw(list.eye.lens, cascades, [&](const render::ShadowCascade& cascade) {
      list.terrain.bintree ? bintree().draw_shadows(list, cascade) : terrain.draw_shadows(list, cascade);
      models.draw_shadows(list, cascade);
      if (options.shows_ground_cover()) models.draw_ground_cover_shadows(list, cascade);
    });
    const Handle* const reflected = draw_reflections(list, cascades);
    // Ambient occlusion reads the G-buffer beyond a viewport's edge, and would leave a seam without this margin.
    const int margin = cascades.empty() ? 0 : render::LightPass::occlusion_radius(list.eye.lens);
    for (const Viewport& kept : viewports_of(list.eye.lens, rows, options.samples)) {
      const Viewport viewport = widened(kept, list.eye.lens, margin);
      const glm::ivec2 from = kept.corner - viewport.corner;
      fit_targets(list, viewport);
      if (!list.distant_bodies.empty()) draw_backdrop(list, viewport, options);
      draw_gbuffer(list, viewport, options);
      light.draw_clouds(list, viewport);
      glBindFramebuffer(GL_FRAMEBUFFER, targets.lit.framebuffer.name());
      glViewport(from.x, from.y, kept.size.x, kept.size.y);
      glBindTextureUnit(render::LightPass::backdrop_unit,
                        (list.distant_bodies.empty() ? no_backdrop : targets.backdrop).texture.name());
      // Mesa's software renderer compiles a shader twice if it writes every channel.
      glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_FALSE);
      light.draw(list, viewport, render::LightPass::Output::picture, cascades, reflected);
      glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
      consume(kept, from);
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
  state_->light.upload(list);
  for (const DrawList& other : list.distant_bodies) state_->terrain.upload(other);
  state_->terrain.upload(list);
  state_->models.upload(list);
  state_->end(list);
}

Picture Renderer::picture(const DrawList& list, const RenderOptions& options, const Rows& rows) {
  const Lens& lens = list.eye.lens;
  Picture picture(lens.width, rows.count_in(lens.height));
  state_->draw(list, options, rows, [&](const Viewport& viewport, const glm::ivec2& from) {
    read_viewport(lens, rows, viewport, from, GL_RGB, GL_UNSIGNED_BYTE, 3, picture.rgb);
  });
  return picture;
}

void Renderer::draw(const DrawList& list, const RenderOptions& options) {
  ColorTarget& last_picture = state_->last_picture;
  const glm::ivec2 size(list.eye.lens.width, list.eye.lens.height);
  state_->draw(list, options, {}, [&](const Viewport& viewport, const glm::ivec2& from) {
    if (last_picture.size != size) last_picture = {GL_RGBA8, size};
    glCopyTextureSubImage2D(last_picture.texture.name(), 0, viewport.corner.x, viewport.corner.y, from.x, from.y,
                            viewport.size.x, viewport.size.y);
  });
  render::check_errors();
}

void Renderer::show(const glm::ivec2& size) const {
  const ColorTarget& last_picture = state_->last_picture;
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
  if (last_picture.size.x == 0) {
    glClear(GL_COLOR_BUFFER_BIT);
    return;
  }
  glBlitNamedFramebuffer(last_picture.framebuffer.name(), 0, 0, 0, last_picture.size.x, last_picture.size.y, 0, 0,
                         size.x, size.y, GL_COLOR_BUFFER_BIT, GL_LINEAR);
}

DepthPicture Renderer::depth(const DrawList& list, const Rows& rows) {
  const Lens& lens = list.eye.lens;
  state_->begin();
  DepthPicture depth = blank_depth(lens.width, rows.count_in(lens.height));
  for (const Viewport& viewport : viewports_of(lens, rows, 1)) {
    state_->fit_targets(list, viewport);
    state_->draw_gbuffer(list, viewport, {.ground_cover = false}, render::ModelPass::Target::depth);
    read_viewport(lens, rows, viewport, {0, 0}, GL_DEPTH_COMPONENT, GL_FLOAT, 1, depth.meters);
  }
  state_->end(list);
  for (float& value : depth.meters)
    value = value > 0.0F ? static_cast<float>(render::near_distance) / value : HUGE_VALF;
  return depth;
}

}  // namespace stillpoint::engine
