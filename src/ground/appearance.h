#pragma once

#include <optional>

#include "base/space/vectors.h"

namespace stillpoint::engine {

/// Air and haze that thin out exponentially above the datum. The defaults are Earth's on a clear day.
struct Atmosphere {
  glm::dvec3 rayleigh{5.6, 13.0, 29.0};  ///< Red, green and blue scattered by the air, for each 1,000 km at the datum.
  double scale_height = 8000.0;
  double haze = 10.0;  ///< Light lost to haze, for each 1,000 km at the datum.
  double haze_height = 1500.0;
  glm::vec3 haze_color{0.96F};  ///< The share of that which is scattered rather than absorbed, as sRGB.
  double ozone = 1.0;           ///< In Earth's amounts.

  friend bool operator==(const Atmosphere&, const Atmosphere&) = default;
};

/// One layer of cloud, which drifts eastward.
struct Clouds {
  double cover = 0.3;     ///< About the share of the sky, over the whole body.
  double base = 3000.0;   ///< Above the sea or, with none, the datum.
  double depth = 1500.0;  ///< From there to the highest tops.
  double wind = 10.0;
  glm::vec3 color{1.0F};  ///< sRGB.
};

/// How a body is drawn. None of it touches the ground.
struct Appearance {
  std::optional<Atmosphere> atmosphere;
  std::optional<Clouds> clouds;
  glm::vec3 sea_color{0.04F, 0.1F, 0.2F};  ///< Of deep water, as sRGB.
  /// From 0 for Lambert's law to 1 for Lommel and Seeliger's, which keeps a dusty globe bright out to its limb.
  double regolith = 0.0;
  double exposure = 1.0;
};

}  // namespace stillpoint::engine
