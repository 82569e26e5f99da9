#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ground/materials/shading.h"

namespace stillpoint::engine {

/// Top row first.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<Texel> texels;
};

struct Texture {
  enum class Wrap : std::uint8_t { repeat, clamp, mirror };

  std::shared_ptr<const Image> image;  ///< Null for none.
  std::array<Wrap, 2> wrap{};
  bool nearest = false;       ///< Whether it is magnified into squares.
  bool second_uv = false;     ///< Whether it takes a vertex's second pair of coordinates.
  glm::mat3 transform{1.0F};  ///< From a vertex's (u, v, 1) to the image's.
};

/// glTF's metallic-roughness material. Factors are linear, and the color and emissive textures sRGB.
struct Material {
  enum Slot : std::uint8_t { color_map, normal_map, metal_rough_map, occlusion_map, emissive_map, slots };
  enum class Alpha : std::uint8_t { opaque, mask, blend };

  glm::vec4 color{1.0F};
  float metallic = 0.0F;
  float roughness = 1.0F;
  glm::vec3 emissive{0.0F};  ///< May be over 1. What it gives with its map is scaled down to 1, and keeps its hue.
  float normal_scale = 1.0F;
  float occlusion_strength = 1.0F;
  std::array<Texture, slots> textures;
  Alpha alpha = Alpha::opaque;
  float cutoff = 0.5F;
  bool double_sided = false;
  /// Leaves pass light, and have the normals of the whole crown on both their sides.
  bool foliage = false;
  bool stone = false;  ///< It has the ground's pattern of rock.
  bool tinted = true;  ///< Whether an instance's color multiplies its own.
  bool unlit = false;  ///< It shows its color whatever the light.

  /// Whether its holes are drawn from afar by their share of the area. Built-in plants do without that, since their
  /// coarser levels are made to look right with plain mipmaps.
  [[nodiscard]] bool is_cut_out() const {
    return alpha == Alpha::mask && cutoff > 0.0F && !foliage && textures[color_map].image;
  }
  /// Whether a picture leaves out some of its samples by noise, which a depth picture must not do.
  [[nodiscard]] bool is_dithered() const { return alpha == Alpha::blend || is_cut_out(); }
};

struct ModelVertex {
  glm::vec3 position{0.0F};
  glm::vec3 normal{0.0F, 0.0F, 1.0F};
  glm::vec2 uv{0.0F};
  glm::vec4 color{1.0F};  ///< Linear.
  glm::vec2 second_uv{0.0F};
};

/// The triangles of one material, counter-clockwise from their front.
struct ModelPart {
  Material material;
  std::vector<ModelVertex> vertices;
  std::vector<std::vector<std::uint32_t>> levels;  ///< Indices, for each of the model's levels. One may be empty.
};

/// On an object's axes: x right, y forward, z up.
struct Model {
  std::vector<ModelPart> parts;
  /// How far each level is from the first, in the model's own meters. They rise.
  std::vector<float> errors{0.0F};
  glm::vec3 low{0.0F};
  glm::vec3 high{0.0F};
  /// What its file has and the model lacks, each as a phrase such as "the extension KHR_materials_sheen".
  std::vector<std::string> ignored{};

  void find_bounds();
  /// Adds coarser levels to a model that has one, each with about a third of the last one's triangles.
  void add_levels();

  /// All of it is within this of its origin.
  [[nodiscard]] float reach() const { return glm::length(glm::max(-low, high)); }
  [[nodiscard]] std::size_t triangles(std::size_t level) const;
};

}  // namespace stillpoint::engine
