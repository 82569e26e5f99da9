#pragma once

#include "graphics/cpu/haze.h"

namespace stillpoint::engine::raycast {

/// What one sample shows of a body.
struct Sight {
  enum class Kind : std::uint8_t { sky, ground, matte, foliage };

  glm::dvec3 direction{0.0};
  Kind kind = Kind::sky;
  double solid = HUGE_VAL;  ///< The distance to the ground or a model, through any sea.
  double depth = HUGE_VAL;  ///< The same for a depth picture, in which no see-through surface is dithered.
  double sea = HUGE_VAL;    ///< To the sea's surface, if that is nearer.
  float water_depth = 1e4F;

  // Of the nearer of the two.
  Location location;
  double footprint = 0.0;
  float sun_share = 1.0F;

  // Of the solid. Colors are linear.
  glm::vec3 normal{0.0F};
  glm::vec3 albedo{0.0F};
  glm::vec3 glow{0.0F};
  float openness = 1.0F;

  [[nodiscard]] double distance() const { return std::min(solid, sea); }
};

/// The light of one body for one eye: the plain twin of `light.glsl`, with no clouds, waves, patterns or gloss.
class Lighting {
 public:
  /// Both must outlive it.
  Lighting(const DrawList& list, const LightTables& tables);

  /// A plane's sea has no end, and is drawn as far as the horizon of its air.
  [[nodiscard]] double sea_range() const { return sea_range_; }

  /// What reaches the eye, exposed, given what lies `behind` the body.
  [[nodiscard]] glm::vec3 radiance(const Sight& sight, const glm::vec3& behind) const;

 private:
  struct Light : Haze::Daylight {
    glm::vec3 up;
    glm::vec3 toward_sun;
    glm::vec3 view;
    float sun_rise;
  };

  [[nodiscard]] Light light_on(const Sight& sight) const;
  [[nodiscard]] glm::vec3 ground(const Sight& sight, const Light& light) const;
  [[nodiscard]] static glm::vec3 model(const Sight& sight, const Light& light);
  [[nodiscard]] glm::vec3 sea(const Sight& sight, const Light& light) const;

  const DrawList& list_;
  Haze haze_;
  double sea_range_ = HUGE_VAL;
};

/// The sun's disc and its glare, for a sample that is `spread` wide.
float sun_radiance(const DrawList& list, const glm::dvec3& direction, double spread);

/// Into the screen's range, still linear.
glm::vec3 tone_mapped(const glm::vec3& radiance);

}  // namespace stillpoint::engine::raycast
