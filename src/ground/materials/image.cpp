#include "ground/materials/image.h"

#include <algorithm>
#include <cmath>

namespace stillpoint::engine {
namespace {

/// Colors are weighted by their alpha, so that the color of invisible texels does not bleed into visible ones.
Image halved(const Image& image) {
  Image half{(image.width + 1) / 2, (image.height + 1) / 2, {}};
  half.texels.reserve(static_cast<std::size_t>(half.width) * half.height);
  for (int y = 0; y < half.height; ++y) {
    for (int x = 0; x < half.width; ++x) {
      glm::ivec4 sum(0);
      for (int k = 0; k < 4; ++k) {
        const auto row = static_cast<std::size_t>(std::min(2 * y + k / 2, image.height - 1));
        const glm::ivec4 texel(image.texels[row * image.width + std::min(2 * x + k % 2, image.width - 1)]);
        sum += glm::ivec4(glm::ivec3(texel) * texel.a, texel.a);
      }
      half.texels.emplace_back((glm::ivec3(sum) + sum.a / 2) / std::max(sum.a, 1), (sum.a + 2) / 4);
    }
  }
  return half;
}

glm::vec4 bilinear(const Image& image, const glm::dvec2& point, const glm::bvec2& wraps) {
  const glm::ivec2 size(image.width, image.height);
  const glm::dvec2 at = point * glm::dvec2(size) - 0.5;
  const glm::dvec2 corner = glm::floor(at);
  const glm::vec2 within(at - corner);
  glm::vec4 sum(0.0F);
  for (int k = 0; k < 4; ++k) {
    glm::ivec2 index = glm::ivec2(corner) + glm::ivec2(k % 2, k / 2);
    for (int axis = 0; axis < 2; ++axis) {
      index[axis] = wraps[axis] ? (index[axis] % size[axis] + size[axis]) % size[axis]
                                : std::clamp(index[axis], 0, size[axis] - 1);
    }
    const glm::vec4 texel = glm::vec4(image.texels[static_cast<std::size_t>(index.y) * size.x + index.x]) / 255.0F;
    const float weight = (k % 2 == 1 ? within.x : 1.0F - within.x) * (k / 2 == 1 ? within.y : 1.0F - within.y);
    sum += glm::vec4(glm::vec3(texel), 1.0F) * (texel.a * weight);
  }
  return sum;
}

}  // namespace

ImagePyramid::ImagePyramid(Image image) {
  levels_.push_back(std::move(image));
  while (levels_.back().texels.size() > 1) levels_.push_back(halved(levels_.back()));
}

glm::vec4 ImagePyramid::sample(const glm::dvec2& point, double texels, const glm::bvec2& wraps) const {
  if (texels <= 1.0) return bilinear(image(), point, wraps);
  const int level = std::ilogb(texels);
  if (level + 1 >= std::ssize(levels_)) return bilinear(levels_.back(), point, wraps);
  const glm::vec4 finer = bilinear(levels_[level], point, wraps);
  const auto share = static_cast<float>(std::ldexp(texels, -level) - 1.0);
  return finer + (bilinear(levels_[level + 1], point, wraps) - finer) * share;
}

}  // namespace stillpoint::engine
