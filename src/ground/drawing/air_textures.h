#pragma once

#include "ground/drawing/aerial_lut.h"
#include "ground/drawing/texture_changes.h"

namespace stillpoint::engine {

/// Supplies the lookup tables of atmosphere.glsl as half floats, which every WebGL 2 device can filter. It needs no
/// thread: in real time, a new aerial perspective table is computed over several frames.
class AirTextures {
 public:
  explicit AirTextures(const BodyParameters& body) : luts_(AtmosphereModel(body)) {}

  /// `seconds` is the time since the previous frame, or none for a still. Returns whether the tables are up to date.
  bool update(const BodyView& view, std::optional<double> seconds, TextureChanges& changes);
  /// Makes the next update create and fill the textures again.
  void reset() { computed_for_.reset(); }

  [[nodiscard]] const AtmosphereLuts& luts() const { return luts_; }

 private:
  AtmosphereLuts luts_;
  std::optional<glm::dvec2> computed_for_;  ///< The eye's height and the sun's cosine of the newest table.
  std::optional<AerialLut> next_;           ///< That table, until it is complete.
};

}  // namespace stillpoint::engine
