#pragma once

#include "graphics/gl/shadow_cascades.h"
#include "graphics/gl/sky_textures.h"
#include "graphics/gl/viewport.h"
#include "graphics/sky/spherical_eye.h"

namespace stillpoint::engine::render {

/// The deferred lighting pass. It turns the G-buffer into pixels, adding detail textures, sunlight, shadows, the sea,
/// the atmosphere, clouds and stars.
class LightPass {
 public:
  /// The caller binds the G-buffer's color, normal, weights, height and depth to the first texture units, and the
  /// shadow maps and the backdrop to the units named here.
  static constexpr GLuint gbuffer_units = 5;
  static constexpr GLuint shadow_unit = 10;
  static constexpr GLuint backdrop_unit = 13;

  LightPass();

  /// Updates a body's atmosphere LUTs. Call it once per frame for each body, before drawing that body.
  void upload(const DrawList& list);
  /// Ray-marches the clouds. Call it after filling the G-buffer and before `draw`. It changes the bound framebuffer.
  void draw_clouds(const DrawList& list, const Viewport& viewport);
  /// Lights the G-buffer into the bound framebuffer. The `nearest` body gives finished pixels. A distant body gives the
  /// radiance of each sample and, in alpha, the fraction of the background that shows through.
  void draw(const DrawList& list, const Viewport& viewport, bool nearest, std::span<const ShadowCascade> cascades = {});

 private:
  struct CloudTarget {
    glm::ivec2 size{0};
    int samples = 1;  ///< The number of G-buffer samples along each side of a texel.
    Handle radiance;
    Handle distance;
    Handle framebuffer;
  };

  /// Makes `program` current, and sets the uniforms and textures that the lighting and cloud programs share.
  void begin(const Program& program, const DrawList& list, const Viewport& viewport, int samples);
  static void set_atmosphere(const Program& program, const DrawList& list, const SphericalEye& eye,
                             const AtmosphereModel& atmosphere);
  void set_clouds(const Program& program, const DrawList& list, const SphericalEye& eye, SkyTextures& sky);
  void set_patterns(const DrawList& list) const;
  void set_stars(const DrawList& list, const SphericalEye& eye, const AtmosphereModel& atmosphere) const;

  Program program_;
  Program cloud_program_;
  CloudTarget clouds_;
  Handle vertex_array_;
  Handle details_;
  Handle cloud_noise_;
  Handle no_weather_;
  bool has_cloud_noise_ = false;
  SkyCache skies_;
};

}  // namespace stillpoint::engine::render
