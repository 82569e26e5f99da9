#pragma once

#include "graphics/cpu/atmosphere_sampler.h"

namespace stillpoint::engine::raycast {

/// The unlit surface that one sample shows of a body. Distances are in meters along the ray, and infinite for a miss.
struct GBufferSample {
  enum class Kind : std::uint8_t { sky, ground, stone, model, foliage };

  glm::dvec3 direction{0.0};
  Kind kind = Kind::sky;
  double solid = HUGE_VAL;  ///< The distance to the ground or a model, through any water.
  double water = HUGE_VAL;  ///< The distance to the water's surface, if that is nearer than `solid`.
  float water_depth = 1e4F;
  float water_cover = 0.0F;  ///< The share of dry ground that narrow rivers cover.
  bool is_fresh = false;     ///< Whether the water is a river or a lake.
  glm::vec3 flow{0.0F};
  /// What the water reflects, unless that is the sky.
  struct {
    double distance = HUGE_VAL;
    glm::vec3 normal{0.0F};
    glm::vec3 albedo{0.0F};
    bool is_foliage = false;
  } reflection;

  // These describe the water's surface or the solid surface, whichever is nearer.
  Location location;
  glm::dvec3 face_normal{0.0};  ///< The normal of the triangle, where `normal` is that of the shading.
  double footprint = 0.0;
  float sun_visibility = 1.0F;

  // These describe the solid surface. Colors are linear.
  glm::vec3 normal{0.0F};
  glm::vec3 albedo{0.0F};
  glm::vec3 material{0.0F};  ///< A model's roughness and metalness, and the fraction of its color that is emitted.
  float occlusion = 1.0F;    ///< The ambient occlusion, where 1 is fully open to the sky.

  [[nodiscard]] double distance() const { return std::min(solid, water); }
};

/// Lights G-buffer samples of one body for one eye, with the functions of `reflectance.glsl` and `water.glsl` that the
/// OpenGL renderer uses too. It has no clouds, waves on the sea or detail textures.
class Lighting {
 public:
  /// Both arguments must outlive this object.
  Lighting(const DrawList& list, const AtmosphereLuts& luts);

  /// Returns how far the sea is drawn. A plane's sea is endless, and is drawn up to the horizon of its atmosphere.
  [[nodiscard]] double sea_range() const { return sea_range_; }

  /// Returns the direction from which a sample's water reflects light to the eye.
  [[nodiscard]] glm::dvec3 mirrored(const GBufferSample& sample) const;

  /// Returns the exposed radiance that reaches the eye, given the radiance `behind` the body.
  [[nodiscard]] glm::vec3 radiance(const GBufferSample& sample, const glm::vec3& behind) const;
  /// Does the same with no exposure, and only the light of the sun, the sky and the lamps. A white matte surface that
  /// faces the sun in space has a radiance of 1.
  [[nodiscard]] glm::vec3 physical_radiance(const GBufferSample& sample, const glm::vec3& behind) const;

 private:
  [[nodiscard]] glm::vec3 seen(const GBufferSample& sample, const glm::vec3& surface, const glm::vec3& behind,
                               float haze, float exposure) const;

  const DrawList& list_;
  AtmosphereSampler atmosphere_;
  double sea_range_ = HUGE_VAL;
};

/// Returns the radiance of the sun's disc and its glare, for a sample that is `spread` radians wide.
float sun_radiance(const DrawList& list, const glm::dvec3& direction, double spread);

/// Returns the physical radiance of the sun's disc, averaged over such a sample.
float physical_sun_radiance(const DrawList& list, const glm::dvec3& direction, double spread);

/// Returns the factor by which a picture steepens the ground's slopes where a pixel is this many meters wide.
double drawn_relief(const DrawList& list, double pixel_width);

/// Compresses radiance into the display's range. The result is still linear.
glm::vec3 tone_mapped(const glm::vec3& radiance);

}  // namespace stillpoint::engine::raycast
