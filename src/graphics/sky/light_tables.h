#pragma once

#include <vector>

#include "graphics/scene/draw_list.h"

// The sky as look-up tables, after Hillaire, "A Scalable and Production Ready Sky and Atmosphere Rendering Technique".
// Light is in units in which a white surface that faces the unfiltered sun has a radiance of 1.
namespace stillpoint::engine {

/// An atmosphere around a sphere. Heights are above the datum. A plane's air lies on a very large sphere.
class Air {
 public:
  explicit Air(const BodyParameters& setting);

  /// For each meter, at one height.
  struct Medium {
    glm::vec3 rayleigh;
    glm::vec3 haze;
    glm::vec3 extinction;
  };
  [[nodiscard]] Medium medium(double height) const;

  [[nodiscard]] double radius() const { return radius_; }
  [[nodiscard]] double bottom() const { return bottom_; }
  [[nodiscard]] double top() const { return top_; }

  /// Where a ray from `height`, whose direction has the upward part `rise`, enters and leaves the air above `floor`.
  struct Span {
    double start = 0.0;
    double length = 0.0;
    bool grounded = false;
  };
  [[nodiscard]] Span span(double height, double rise, double floor) const;

  friend bool operator==(const Air&, const Air&) = default;

 private:
  Atmosphere atmosphere_;
  glm::vec3 haze_albedo_;
  double radius_;
  double bottom_;
  /// The height of the stated densities: the datum, unless that would make a thin sky opaque or leave none.
  double base_;
  double top_;
};

/// A function of height and of the upward part of the sun's direction. Columns crowd where the sun is near the
/// horizon, and rows near the ground; `sky.glsl` has the same mapping.
struct LightTable {
  int columns = 0;
  int rows = 0;
  std::vector<glm::vec3> values;

  /// `height` is from 0 at the air's bottom to 1 at its top.
  [[nodiscard]] glm::vec3 at(float height, float sun_rise) const;
};

/// What does not depend on the eye.
struct LightTables {
  explicit LightTables(const Air& air);

  LightTable sunlight;   ///< The share of the sun's light that arrives.
  LightTable skylight;   ///< The radiance of a level white surface under the sky alone.
  LightTable scattered;  ///< The mean radiance, over all directions, of light scattered once or more.
};

}  // namespace stillpoint::engine
