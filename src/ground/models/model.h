#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/lazy.h"
#include "ground/materials/shading.h"

namespace stillpoint::engine {

class ModelBvh;

/// An image, and how it is sampled.
struct Texture {
  enum class Wrap : std::uint8_t { repeat, clamp, mirror };

  std::shared_ptr<const Image> image;  ///< It is null if the material has no such map.
  std::array<Wrap, 2> wrap{};
  bool nearest = false;       ///< Whether magnification uses the nearest texel.
  bool second_uv = false;     ///< Whether it is sampled with a vertex's `second_uv`.
  glm::mat3 transform{1.0F};  ///< Maps a vertex's (u, v, 1) to the image's coordinates.
};

/// A material in glTF's metallic-roughness model. The factors are linear, and the color and emissive maps are sRGB.
struct Material {
  enum Slot : std::uint8_t { color_map, normal_map, metal_rough_map, occlusion_map, emissive_map, slots };
  enum class Alpha : std::uint8_t { opaque, mask, blend };

  glm::vec4 color{1.0F};
  float metallic = 0.0F;
  float roughness = 1.0F;
  /// This may exceed 1. Its product with the emissive map is then scaled down to 1, which keeps the hue.
  glm::vec3 emissive{0.0F};
  float normal_scale = 1.0F;
  float occlusion_strength = 1.0F;
  std::array<Texture, slots> textures;
  Alpha alpha = Alpha::opaque;
  float cutoff = 0.5F;
  bool double_sided = false;
  /// Whether it is foliage, which transmits light and uses the same normals, those of the whole crown, on both sides.
  bool foliage = false;
  bool stone = false;  ///< Whether it is drawn with the ground's rock pattern.
  bool bark = false;   ///< Whether a finer copy of the color map is laid over it close up, where it would be blurred.
  bool tinted = true;  ///< Whether an instance's color multiplies the material's color.
  bool unlit = false;  ///< Whether its color is drawn without lighting.

  /// Whether it is alpha-tested with coverage mipmaps, so that from afar its holes keep their fraction of the area.
  /// Built-in plants are excluded, because their coarser levels are tuned for plain mipmaps.
  [[nodiscard]] bool is_cut_out() const {
    return alpha == Alpha::mask && cutoff > 0.0F && !foliage && textures[color_map].image;
  }
  /// Whether its transparency is drawn by discarding samples at random. A depth picture must not do that.
  [[nodiscard]] bool is_dithered() const { return alpha == Alpha::blend || is_cut_out(); }
};

struct ModelVertex {
  glm::vec3 position{0.0F};
  glm::vec3 normal{0.0F, 0.0F, 1.0F};
  glm::vec2 uv{0.0F};
  glm::vec4 color{1.0F};  ///< The color is linear, not sRGB.
  glm::vec2 second_uv{0.0F};
};

/// The triangles of a model that share one material. Their winding is counter-clockwise when seen from the front.
struct ModelPart {
  Material material;
  std::vector<ModelVertex> vertices;
  /// The indices for each of the model's levels of detail, finest first. A level may be empty.
  std::vector<std::vector<std::uint32_t>> levels;
};

/// A triangle model with levels of detail, in an object's axes: x right, y forward and z up.
struct Model {
  std::vector<ModelPart> parts;
  /// The geometric error of each level of detail against the finest, in the model's own meters. The errors never
  /// decrease.
  std::vector<float> errors{0.0F};
  glm::vec3 low{0.0F};
  glm::vec3 high{0.0F};
  /// The features of the model's file that were ignored, each as a phrase such as "the extension KHR_materials_sheen".
  std::vector<std::string> ignored{};
  Lazy<ModelBvh> lazy_bvh{};

  /// Returns the model prepared for rays. The first call builds that, and the model must not change afterward.
  /// It is defined in formats/models/model_bvh.cpp, and so is not in the ground library.
  [[nodiscard]] const ModelBvh& bvh() const;

  /// Sets `low` and `high` to the bounding box of the finest level.
  void compute_bounds();

  /// Returns the radius of a sphere around the origin that contains the model.
  [[nodiscard]] float bounding_radius() const { return glm::length(glm::max(-low, high)); }
  [[nodiscard]] std::size_t triangles(std::size_t level) const;
};

}  // namespace stillpoint::engine
