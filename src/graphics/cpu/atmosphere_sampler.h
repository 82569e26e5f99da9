#pragma once

#include "graphics/scene/draw_list.h"
#include "ground/drawing/aerial_lut.h"

namespace stillpoint::engine::raycast {

/// Looks up one body's atmosphere LUTs for one eye. It is the CPU counterpart of `atmosphere.glsl`. Directions are on
/// the body's axes.
class AtmosphereSampler {
 public:
  /// `luts` must belong to the list's atmosphere, and must outlive the sampler.
  AtmosphereSampler(const DrawList& list, const AtmosphereLuts& luts);

  struct AerialPerspective {
    glm::vec3 transmittance{1.0F};  ///< The fraction of the light from behind that gets through.
    glm::vec3 inscatter{0.0F};
  };
  /// Returns the atmosphere's effect along a ray up to `distance`, with its optical depth multiplied by
  /// `density_scale`.
  [[nodiscard]] AerialPerspective aerial_perspective(const glm::dvec3& direction, double distance,
                                                     float density_scale) const;

  /// The unshadowed light at a height.
  struct Daylight {
    glm::vec3 sun{0.0F};
    glm::vec3 sky{0.0F};
  };
  [[nodiscard]] Daylight daylight(double height, double sun_cosine) const;

  [[nodiscard]] const SphericalEye& eye() const { return eye_; }
  [[nodiscard]] const AtmosphereModel& model() const { return luts_.atmosphere; }

 private:
  SphericalEye eye_;
  glm::dvec3 sun_;
  const AtmosphereLuts& luts_;
  std::optional<AerialLut> aerial_lut_;  ///< Empty if the body has no atmosphere.
};

}  // namespace stillpoint::engine::raycast
