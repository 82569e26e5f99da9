#pragma once

#include "graphics/cpu/atmosphere_sampler.h"

namespace stillpoint::engine::raycast {

/// The unlit surface that one sample shows of a body. Distances are in meters along the ray, and infinite for a miss.
struct GBufferSample {
  enum class Kind : std::uint8_t { sky, ground, matte, foliage };

  glm::dvec3 direction{0.0};
  Kind kind = Kind::sky;
  double solid = HUGE_VAL;  ///< The distance to the ground or a model, through any sea.
  /// The same distance for the depth image, in which transparent surfaces are not dithered.
  double depth = HUGE_VAL;
  double sea = HUGE_VAL;  ///< The distance to the sea's surface, if that is nearer than `solid`.
  float water_depth = 1e4F;

  // These describe the sea's surface or the solid surface, whichever is nearer.
  Location location;
  double footprint = 0.0;
  float sun_visibility = 1.0F;

  // These describe the solid surface. Colors are linear.
  glm::vec3 normal{0.0F};
  glm::vec3 albedo{0.0F};
  glm::vec3 emission{0.0F};
  float occlusion = 1.0F;  ///< The ambient occlusion, where 1 is fully open to the sky.

  [[nodiscard]] double distance() const { return std::min(solid, sea); }
};

/// Lights G-buffer samples of one body for one eye. It is a simpler CPU counterpart of `light.glsl`, without clouds,
/// waves, detail textures or specular highlights on models.
class Lighting {
 public:
  /// Both arguments must outlive this object.
  Lighting(const DrawList& list, const AtmosphereLuts& luts);

  /// Returns how far the sea is drawn. A plane's sea is endless, and is drawn up to the horizon of its atmosphere.
  [[nodiscard]] double sea_range() const { return sea_range_; }

  /// Returns the exposed radiance that reaches the eye, given the radiance `behind` the body.
  [[nodiscard]] glm::vec3 radiance(const GBufferSample& sample, const glm::vec3& behind) const;

 private:
  const DrawList& list_;
  AtmosphereSampler atmosphere_;
  double sea_range_ = HUGE_VAL;
};

/// Returns the radiance of the sun's disc and its glare, for a sample that is `spread` radians wide.
float sun_radiance(const DrawList& list, const glm::dvec3& direction, double spread);

/// Compresses radiance into the display's range. The result is still linear.
glm::vec3 tone_mapped(const glm::vec3& radiance);

}  // namespace stillpoint::engine::raycast
