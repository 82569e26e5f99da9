#include "formats/gltf/specular_glossiness.h"

#include <algorithm>

#include "formats/gltf/glb.h"

namespace stillpoint::engine {
namespace {

/// The reflectance of a dielectric at normal incidence.
constexpr float dielectric_reflectance = 0.04F;

float brightest_channel(const glm::vec3& color) { return std::max({color.r, color.g, color.b}); }

/// Converts between sRGB bytes and linear colors with lookup tables, because a map has millions of texels.
class SrgbTables {
 public:
  SrgbTables() {
    for (int byte = 0; byte < 256; ++byte) linear_[byte] = linear_color(glm::vec3(static_cast<float>(byte) / 255.0F)).r;
    int byte = 0;
    for (int step = 0; step <= steps; ++step) {
      while (byte < 255 && (linear_[byte] + linear_[byte + 1]) * steps < 2.0F * static_cast<float>(step)) ++byte;
      bytes_[step] = static_cast<std::uint8_t>(byte);
    }
  }

  [[nodiscard]] glm::vec4 decode(const Texel& texel) const {
    return {linear_[texel.r], linear_[texel.g], linear_[texel.b], static_cast<float>(texel.a) / 255.0F};
  }
  /// Each channel must be from 0 to 1.
  [[nodiscard]] Texel encode(const glm::vec4& color) const {
    const glm::ivec4 step = color * glm::vec4(steps, steps, steps, 255.0F) + 0.5F;
    return {bytes_[step.r], bytes_[step.g], bytes_[step.b], step.a};
  }

 private:
  static constexpr int steps = 8191;

  std::array<float, 256> linear_{};
  std::array<std::uint8_t, steps + 1> bytes_{};
};

}  // namespace

// A metallic-roughness surface has the diffuse color (1 - metallic) × color, and reflects about metallic × color more
// than a dielectric does. This function inverts those relations. Where the diffuse and specular colors together would
// reflect more light than arrives, the diffuse color has priority, because exporters often write a white specular color
// on what is plainly paint.
MetallicRoughness to_metallic_roughness(const SpecularGlossiness& surface) {
  const float diffuse = brightest_channel(surface.diffuse);
  const glm::vec3 excess = glm::max(surface.specular - dielectric_reflectance, 0.0F) / (1.0F - dielectric_reflectance);
  const float metal = std::min(brightest_channel(excess), 1.0F - diffuse);
  if (metal <= 0.0F) return {surface.diffuse, 0.0F, 1.0F - surface.glossiness};
  const glm::vec3 color = glm::vec3(surface.diffuse) + excess * (metal / brightest_channel(excess));
  return {{glm::min(color, 1.0F), surface.diffuse.a}, metal / (metal + diffuse), 1.0F - surface.glossiness};
}

MetallicRoughnessMaps to_metallic_roughness(const SpecularGlossiness& factors, const Image* diffuse,
                                            const Image* specular_glossiness, const glm::ivec2& size) {
  static const SrgbTables srgb;
  Image color{size.x, size.y, std::vector<Texel>(static_cast<std::size_t>(size.x) * size.y)};
  Image metal_rough = color;
  std::size_t next = 0;
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x, ++next) {
      const auto sample = [&](const Image* image) {
        if (image == nullptr) return glm::vec4(1.0F);
        const std::size_t row = y * image->height / size.y;
        return srgb.decode(image->texels[row * image->width + x * image->width / size.x]);
      };
      const glm::vec4 gloss = sample(specular_glossiness);
      const MetallicRoughness surface = to_metallic_roughness(
          {factors.diffuse * sample(diffuse), factors.specular * glm::vec3(gloss), factors.glossiness * gloss.a});
      color.texels[next] = srgb.encode(surface.color);
      metal_rough.texels[next] = glm::vec4(1.0F, surface.roughness, surface.metallic, 1.0F) * 255.0F + 0.5F;
    }
  }
  return {std::make_shared<Image>(std::move(color)), std::make_shared<Image>(std::move(metal_rough))};
}

}  // namespace stillpoint::engine
