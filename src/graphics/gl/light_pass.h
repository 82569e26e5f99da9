#pragma once

#include <algorithm>
#include <list>

#include "graphics/gl/geometry.h"
#include "graphics/gl/shadow_maps.h"
#include "graphics/gl/sky_textures.h"
#include "graphics/gl/viewport.h"

namespace stillpoint::engine::render {

/// The deferred lighting pass. It turns the G-buffer into pixels, adding detail textures, sunlight, shadows, water,
/// the atmosphere, clouds and stars.
class LightPass {
 public:
  /// The caller binds the G-buffer's color, normal, weights, height and depth to the first texture units, and the
  /// shadow maps and the backdrop to the units named here.
  static constexpr GLuint gbuffer_units = 5;
  static constexpr GLuint shadow_unit = 10;
  static constexpr GLuint backdrop_unit = 13;

  /// What `draw` writes.
  enum class Output : std::uint8_t {
    picture,      ///< Finished pixels, for the nearest body.
    backdrop,     ///< The radiance of each sample and, in alpha, the fraction of the background that shows through.
    reflections,  ///< The radiance of each sample and, in alpha, its distance in kilometers.
  };

  /// Returns how many pixels away ambient occlusion looks. A picture has it if it has shadows.
  static int occlusion_radius(const Lens& lens) { return 2 * std::min(lens.height / 48, 20); }

  LightPass();

  /// Updates the atmosphere LUTs of a list's body and of its distant bodies. Call it once per frame, before drawing.
  void upload(const DrawList& list);
  /// Ray-marches the clouds. Call it after filling the G-buffer and before `draw`. It changes the bound framebuffer.
  void draw_clouds(const DrawList& list, const Viewport& viewport);
  /// Lights the G-buffer into the bound framebuffer. Water reflects what is in the texture `reflections`, if there is
  /// one, which must be the output of that name for the whole of the same view.
  void draw(const DrawList& list, const Viewport& viewport, Output output, std::span<const ShadowCascade> cascades = {},
            const Handle* reflections = nullptr);

 private:
  struct CloudTarget {
    glm::ivec2 size{0};
    int samples = 1;  ///< The number of G-buffer samples along each side of a texel.
    Handle radiance;
    Handle distance;
    Handle framebuffer;
  };

  /// Returns a body's sky textures from a least-recently-used cache.
  SkyTextures& sky_of(const BodyParameters& body);
  /// Makes `program` current, and sets the uniforms and textures that the lighting and cloud programs share.
  void begin(const Program& program, const DrawList& list, const Viewport& viewport, int samples);
  void bind_clouds(const DrawList& list, SkyTextures& sky);

  WaterVariants programs_;
  Program cloud_program_;
  CloudTarget clouds_;
  Handle vertex_array_;
  Handle details_;
  Handle cloud_noise_;
  Handle no_weather_;
  bool has_cloud_noise_ = false;
  std::list<SkyTextures> skies_;  ///< The most recently used comes first.
};

}  // namespace stillpoint::engine::render
