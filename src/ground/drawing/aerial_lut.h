#pragma once

#include "ground/drawing/atmosphere_luts.h"

namespace stillpoint::engine {

/// The eye in a space that is scaled along z to make the body a sphere. In that space, one set of atmosphere LUTs
/// serves every latitude of an ellipsoid.
struct SphericalEye {
  explicit SphericalEye(const BodyView& view);

  double z_scale;  ///< The scale factor along z.
  glm::dvec3 up;
  double height;    ///< Meters above the sphere.
  double exposure;  ///< Multiplies radiance before tone mapping.
};

/// The parameterization of `AerialLut` for one eye height. `atmosphere.glsl` uses the same mappings.
///
/// Rows are angles from straight down. Rays in the lower half end on the floor and rays in the upper half end in space,
/// and both halves are densest at the horizon. Columns are azimuths relative to the sun. Slices are fractions of the
/// ray's path through the atmosphere.
struct AerialLutLayout {
  AerialLutLayout(const AtmosphereModel& atmosphere, double eye_height);

  double floor;          ///< The height of the bottom of the atmosphere, or just under the eye if that is lower.
  double horizon_angle;  ///< The angle of the horizon, in radians from straight down.
  double limb_angle;     ///< The angle of the top of the atmosphere, or pi from inside it.
  double far_bias;       ///< At 0 the slices are densest near the eye, and toward 1 at the end of the ray.
};

/// The aerial perspective LUT, which holds the in-scattered light and the optical depth from one eye, in every
/// direction and to every distance. It also provides the sky, and depends on the eye's height and the sun's elevation.
struct AerialLut : AerialLutLayout {
  static constexpr int slices = 32;
  static constexpr int columns = 40;
  static constexpr int rows = 128;

  /// Computes the first `ready_rows` rows. A caller with no thread to spare can add the others a few at a time.
  AerialLut(const AtmosphereLuts& luts, double eye_height, double sun_cosine, int ready_rows = rows);
  /// Computes up to `count` more rows, and returns whether the table is complete.
  bool add_rows(const AtmosphereLuts& luts, int count);

  /// Measures the difference between two pairs of eye height and sun cosine. Below 1, their tables look the same.
  static double mismatch(const AtmosphereModel& atmosphere, const glm::dvec2& made, const glm::dvec2& wanted);
  /// A mismatch above this means that the eye has teleported, so the frame waits for a new table.
  static constexpr double jump_mismatch = 150.0;

  /// Indexed by row, column and slice, with the slice varying fastest. Both tables are divided by the slice's fraction,
  /// which keeps short paths accurate. The fourth component is padding, which avoids a conversion on upload.
  std::vector<glm::vec4> radiance;
  std::vector<glm::vec3> optical_depth;  ///< Indexed by row and slice, because it does not depend on the sun.

 private:
  double eye_height_;
  double sun_cosine_;
  int next_row_ = 0;
};

}  // namespace stillpoint::engine
