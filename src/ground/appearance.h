#pragma once

#include <optional>

#include <glm/exponential.hpp>

#include "base/space/vectors.h"

namespace stillpoint::engine {

/// Converts an sRGB color to linear light with a plain gamma of 2.2, as both renderers do.
inline glm::vec3 decode_gamma(const glm::vec3& color) { return glm::pow(color, glm::vec3(2.2F)); }

/// Air and haze that thin out exponentially above the datum. The defaults are Earth's on a clear day.
struct Atmosphere {
  /// The scattering of red, green and blue light, per 1,000 km at the datum.
  glm::dvec3 rayleigh{5.6, 13.0, 29.0};
  double scale_height = 8000.0;
  double haze = 10.0;  ///< The extinction by haze, per 1,000 km at the datum.
  double haze_height = 1500.0;
  /// The fraction of that extinction that is scattered rather than absorbed, as sRGB.
  glm::vec3 haze_color{0.96F};
  double ozone = 1.0;      ///< The amount of ozone, relative to Earth's.
  double density = 1.225;  ///< In kg/m³ at the datum. It sets drag and lift, and does not affect the picture.

  friend bool operator==(const Atmosphere&, const Atmosphere&) = default;
};

/// One layer of cloud, which drifts eastward.
struct Clouds {
  double cover = 0.3;     ///< The approximate fraction of the sky that is covered, over the whole body.
  double base = 3000.0;   ///< The altitude above the sea, or above the datum on a dry body.
  double depth = 1500.0;  ///< The distance from the base to the highest tops.
  double wind = 10.0;
  glm::vec3 color{1.0F};  ///< sRGB.
};

/// The settings for drawing a body. None of them affects the ground.
struct Appearance {
  std::optional<Atmosphere> atmosphere;
  std::optional<Clouds> clouds;
  glm::vec3 sea_color{0.04F, 0.1F, 0.2F};  ///< The color of deep water, as sRGB.
  /// Blends from Lambert's law at 0 to the Lommel-Seeliger law at 1, which keeps a dusty globe bright out to its limb.
  double regolith = 0.0;
  double exposure = 1.0;
};

}  // namespace stillpoint::engine
