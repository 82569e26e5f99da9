#include "formats/models/mipmaps.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace stillpoint::engine {
namespace {

Image downsample(const Image& image, const MipmapRule& rule) {
  Image half{std::max(image.width / 2, 1), std::max(image.height / 2, 1)};
  half.texels.reserve(static_cast<std::size_t>(half.width) * half.height);
  for (int y = 0; y < half.height; ++y) {
    for (int x = 0; x < half.width; ++x) {
      glm::vec3 color(0.0F);
      float alpha = 0.0F;
      float weights = 0.0F;
      for (int k = 0; k < 4; ++k) {
        const std::size_t row = std::min(2 * y + k / 2, image.height - 1);
        Texel texel = image.texels[row * image.width + std::min(2 * x + k % 2, image.width - 1)];
        if (rule.min_solid_alpha > 0) texel.a = std::cmp_less(texel.a, rule.min_solid_alpha) ? 0 : 255;
        // A transparent texel keeps a little weight, so that four transparent texels still have a defined color.
        const float weight = rule.alpha_weighted ? static_cast<float>(texel.a) + 0.1F : 1.0F;
        // Squaring approximates the conversion from sRGB to linear light.
        color += glm::vec3(texel) * (rule.srgb ? glm::vec3(texel) : glm::vec3(1.0F)) * weight;
        alpha += static_cast<float>(texel.a) / 4.0F;
        weights += weight;
      }
      color /= weights;
      half.texels.emplace_back(glm::vec4(rule.srgb ? glm::sqrt(color) : color, alpha) + 0.5F);
    }
  }
  return half;
}

}  // namespace

MipmapRule mipmap_rule(const Material& material, Material::Slot slot) {
  MipmapRule rule{.srgb = slot == Material::color_map || slot == Material::emissive_map};
  if (slot != Material::color_map) return rule;
  rule.alpha_weighted = material.is_dithered();
  if (material.is_cut_out()) {
    const float least = 255.0F * material.cutoff / std::max(material.color.a, 1e-6F);
    rule.min_solid_alpha = static_cast<int>(std::clamp(std::ceil(least), 1.0F, 256.0F));
  }
  return rule;
}

std::vector<Image> build_mipmaps(const Image& image, const MipmapRule& rule) {
  std::vector<Image> mipmaps;
  // After the first halving, alpha is already a coverage, so later levels average it without a threshold.
  const MipmapRule later{rule.srgb, rule.alpha_weighted};
  for (const Image* last = &image; last->texels.size() > 1;)
    last = &mipmaps.emplace_back(downsample(*last, last == &image ? rule : later));
  return mipmaps;
}

}  // namespace stillpoint::engine
