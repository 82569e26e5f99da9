#pragma once

#include "graphics/sky/light_tables.h"

namespace stillpoint::engine {

/// The air in front of one eye, in every direction and to every distance: the sky and the aerial perspective alike.
///
/// Rows are angles from straight down. The lower half end on the floor and the upper half in space, and both crowd at
/// the horizon. Columns are azimuths from the sun's, and slices are fractions of the ray's way through the air.
/// `sky.glsl` has the same mappings.
struct AirLayout {
  AirLayout(const Air& air, double eye_height);

  double floor;          ///< The air's bottom, or just under an eye that is lower.
  double horizon_angle;  ///< In radians from straight down.
  double limb_angle;     ///< Of the top of the air; pi from inside it.
  double far_crowding;   ///< From 0 to 1, as slices go from crowding near the eye to crowding at the ray's end.
};

struct AirTables : AirLayout {
  static constexpr int slices = 32;
  static constexpr int columns = 40;
  static constexpr int rows = 128;

  AirTables(const Air& air, const LightTables& light, double eye_height, double sun_rise);

  /// Slices first, then columns. Both are over the fraction, which keeps short ways exact. A fourth
  /// number is padding, which spares an upload its conversion.
  std::vector<glm::vec4> radiance;
  std::vector<glm::vec3> optical_depth;  ///< With one column: the sun has no part in it.
};

}  // namespace stillpoint::engine
