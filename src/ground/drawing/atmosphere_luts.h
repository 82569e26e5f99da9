#pragma once

#include <vector>

#include "ground/drawing/body_parameters.h"

// The atmosphere's lookup tables (LUTs), after Hillaire, "A Scalable and Production Ready Sky and Atmosphere Rendering
// Technique". In the units used here, a white surface that faces the unfiltered sun has a radiance of 1.
namespace stillpoint::engine {

/// The densities and the extent of a spherical atmosphere. Heights are in meters above the datum. A plane's atmosphere
/// lies on a very large sphere.
class AtmosphereModel {
 public:
  explicit AtmosphereModel(const BodyParameters& body);

  /// The scattering and extinction coefficients at one height, per meter.
  struct Medium {
    glm::vec3 rayleigh;
    glm::vec3 mie;
    glm::vec3 extinction;
  };
  [[nodiscard]] Medium medium(double height) const;

  [[nodiscard]] double radius() const { return radius_; }
  [[nodiscard]] double bottom() const { return bottom_; }
  [[nodiscard]] double top() const { return top_; }
  /// Maps a height to 0 at the bottom of the atmosphere and 1 at its top.
  [[nodiscard]] float relative_height(double height) const {
    return static_cast<float>((height - bottom_) / (top_ - bottom_));
  }

  /// The part of a ray that is inside the atmosphere, in meters along the ray.
  struct Span {
    double start = 0.0;
    double length = 0.0;
    bool hits_ground = false;
  };
  /// Clips a ray from `height` to the atmosphere above the height `floor`.
  [[nodiscard]] Span span(double height, double cos_zenith, double floor) const;

  friend bool operator==(const AtmosphereModel&, const AtmosphereModel&) = default;

 private:
  Atmosphere parameters_;
  glm::vec3 haze_albedo_;
  double radius_;
  double bottom_;
  /// The height at which the configured densities apply. It is the datum, unless that would make a thin atmosphere
  /// opaque or leave none above the ground.
  double base_;
  double top_;
};

/// A table of light by height and by `sun_cosine`, the cosine of the sun's zenith angle. Columns are densest where the
/// sun is near the horizon, and rows near the ground. `atmosphere.glsl` uses the same mapping.
struct LightLut {
  int columns = 0;
  int rows = 0;
  std::vector<glm::vec3> values;

  /// Interpolates bilinearly. `height` is an `AtmosphereModel::relative_height`.
  [[nodiscard]] glm::vec3 at(float height, float sun_cosine) const;
};

/// The tables that do not depend on the eye, which are computed once for each atmosphere.
struct AtmosphereLuts {
  explicit AtmosphereLuts(const AtmosphereModel& model);

  AtmosphereModel atmosphere;
  LightLut transmittance;        ///< The fraction of the sun's light that arrives.
  LightLut skylight;             ///< The radiance of a level white surface under the sky alone.
  LightLut multiple_scattering;  ///< The mean radiance, over all directions, of light scattered once or more.
};

}  // namespace stillpoint::engine
