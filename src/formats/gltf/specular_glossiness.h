#pragma once

#include "ground/models/model.h"

namespace stillpoint::engine {

/// A surface in the specular-glossiness model, which older exporters write. Colors are linear.
struct SpecularGlossiness {
  glm::vec4 diffuse{1.0F};
  glm::vec3 specular{0.0F};
  float glossiness = 1.0F;
};

/// A surface in the metallic-roughness model, which is the only model that the renderers know.
struct MetallicRoughness {
  glm::vec4 color;
  float metallic;
  float roughness;
};

MetallicRoughness to_metallic_roughness(const SpecularGlossiness& surface);

struct MetallicRoughnessMaps {
  std::shared_ptr<const Image> color;
  std::shared_ptr<const Image> metal_rough;
};

/// Converts a diffuse map and a specular-glossiness map that share their texture coordinates. A null map counts as
/// white. The resulting maps have the given size, and already include the factors.
MetallicRoughnessMaps to_metallic_roughness(const SpecularGlossiness& factors, const Image* diffuse,
                                            const Image* specular_glossiness, const glm::ivec2& size);

}  // namespace stillpoint::engine
