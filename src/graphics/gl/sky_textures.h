#pragma once

#include <future>

#include "graphics/gl/gl.h"
#include "ground/drawing/aerial_lut.h"

namespace stillpoint::engine::render {

/// The textures of one body's sky: its atmosphere LUTs and its weather map.
class SkyTextures {
 public:
  explicit SkyTextures(const BodyParameters& body);

  [[nodiscard]] bool matches(const BodyParameters& body) const {
    return atmosphere() == AtmosphereModel(body) && seed_ == body.seed;
  }

  /// Updates the aerial perspective LUT for an eye. In real time, it is computed on another thread and lags by a few
  /// frames. The lag does not show, because the LUT's rows are measured from the horizon.
  void update(double eye_height, double sun_cosine, bool realtime);

  [[nodiscard]] const AtmosphereModel& atmosphere() const { return luts_.atmosphere; }
  /// Returns the transmittance, skylight, radiance and optical depth textures, in that order.
  [[nodiscard]] std::array<GLuint, 4> luts() const;
  /// Returns the weather cube map, which is generated on first use.
  GLuint weather();

 private:
  /// Uploads more rows of `uploading_`, and switches to the new texture once it is complete.
  void upload(int rows);

  std::int64_t seed_;
  AtmosphereLuts luts_;
  Handle transmittance_;
  Handle skylight_;
  Handle radiance_;
  Handle next_radiance_;
  Handle optical_depth_;
  Handle weather_;
  std::optional<glm::dvec2> computed_for_;
  std::optional<AerialLut> uploading_;
  int uploaded_rows_ = 0;
  std::chrono::steady_clock::time_point last_update_;
  /// Declared last, so that the thread is joined before the members that it reads are destroyed.
  std::future<AerialLut> pending_;
};

}  // namespace stillpoint::engine::render
