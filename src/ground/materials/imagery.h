#pragma once

#include <memory>

#include "base/random.h"
#include "ground/landforms/map_rectangle.h"
#include "ground/materials/image.h"
#include "ground/noise/lanes.h"

namespace stillpoint::engine {

/// A picture that is draped over the ground.
class Imagery {
 public:
  /// The picture fades out over the last `falloff` meters before its edges.
  Imagery(std::shared_ptr<const ImagePyramid> pixels, const MapRectangle& place, double falloff)
      : pixels_(std::move(pixels)), place_(place), falloff_(falloff) {}

  /// Returns the sRGB color and the opacity that a sample `spacing` meters wide sees. Outside the picture, all are
  /// zero.
  [[nodiscard]] glm::vec4 at(const Site& site, double spacing) const {
    const std::optional<glm::dvec2> point = place_.point_of(site);
    if (!point) return glm::vec4(0.0F);
    const bool wraps = place_.circles_globe();
    const glm::vec4 color =
        pixels_->sample(*point, spacing * pixels_->image().height / place_.meters().y, {wraps, false});
    if (color.a == 0.0F) return color;
    const glm::dvec2 inset = glm::min(*point, 1.0 - *point) * place_.meters();
    const double fade =
        falloff_ > 0.0 ? noise::smooth_step(std::min(wraps ? HUGE_VAL : inset.x, inset.y) / falloff_) : 1.0;
    return {glm::vec3(color) / color.a, color.a * static_cast<float>(fade)};
  }

  /// Returns a hash of where the picture lies and of its alpha, which decide where its surface type is.
  [[nodiscard]] std::uint64_t coverage_digest() const {
    Hasher hasher;
    for (const Texel& texel : pixels_->image().texels) hasher.add_bits(texel.a);
    return hasher.add_bits(place_.digest()).add_number(falloff_).value();
  }

 private:
  std::shared_ptr<const ImagePyramid> pixels_;
  MapRectangle place_;
  double falloff_;
};

}  // namespace stillpoint::engine
