#pragma once

#include "graphics/sky/air_tables.h"
#include "graphics/sky/round_eye.h"

namespace stillpoint::engine::raycast {

/// One body's air as one eye has it: the twin of `sky.glsl`. Directions are on the body's axes.
class Haze {
 public:
  /// The light tables are of the list's air, and must outlive this.
  Haze(const DrawList& list, const LightTables& light);

  struct Veil {
    glm::vec3 passes{1.0F};  ///< The share of the light from behind it.
    glm::vec3 glow{0.0F};
  };
  /// Of a `share` of the air that is there, up to a distance.
  [[nodiscard]] Veil between(const glm::dvec3& direction, double distance, float share) const;

  /// What reaches a height with no shadow.
  struct Daylight {
    glm::vec3 sun{0.0F};
    glm::vec3 sky{0.0F};
  };
  [[nodiscard]] Daylight daylight(double height, double sun_rise) const;

  [[nodiscard]] const RoundEye& eye() const { return eye_; }
  [[nodiscard]] const Air& air() const { return air_; }

 private:
  RoundEye eye_;
  glm::dvec3 sun_;
  Air air_;
  const LightTables& light_;
  std::optional<AirTables> tables_;  ///< None with no air.
};

}  // namespace stillpoint::engine::raycast
