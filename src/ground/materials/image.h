#pragma once

#include <cstdint>
#include <vector>

#include "base/space/vectors.h"

namespace stillpoint::engine {

using Texel = glm::vec<4, std::uint8_t>;

/// An RGBA image with 8 bits per channel. The top row comes first.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<Texel> texels;
};

/// An image with its mipmaps. They are averaged in integers, so a lookup has the same bits on every machine.
class ImagePyramid {
 public:
  explicit ImagePyramid(Image image);

  [[nodiscard]] const Image& image() const { return levels_.front(); }
  /// Returns the mean color, with each channel from 0 to 1.
  [[nodiscard]] glm::vec4 mean() const { return glm::vec4(levels_.back().texels.front()) / 255.0F; }

  /// Returns the trilinear interpolation at a point that is from 0 to 1 across and down the image, for a sample that is
  /// `texels` wide. The color is multiplied by the alpha. Along an axis that `wraps`, the image repeats.
  [[nodiscard]] glm::vec4 sample(const glm::dvec2& point, double texels, const glm::bvec2& wraps) const;

 private:
  std::vector<Image> levels_;
};

}  // namespace stillpoint::engine
