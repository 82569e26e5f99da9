#pragma once

#include <map>
#include <optional>

#include "formats/models/mipmaps.h"
#include "graphics/cpu/bvh.h"

namespace stillpoint::engine::raycast {

/// A model prepared for ray casting, with a BVH for each level of detail that is used and the mipmaps of its textures.
/// The const functions are thread-safe.
class ModelBvh {
 public:
  explicit ModelBvh(std::shared_ptr<const Model> model);

  /// Builds the BVH for a level of detail, if it has none. Call this before casting at that level.
  void prepare(int level);

  /// A ray and its options. `cast` takes it in the model's own space. Distances are in multiples of `direction`.
  struct Query {
    glm::vec3 origin;
    glm::vec3 direction;
    float range;
    float width;  ///< The footprint is `width` plus `spread` for each unit of distance.
    float spread;
    float noise;  ///< A dither value from 0 to 1. A transparent surface stops rays in proportion to its opacity.
    bool shadow;  ///< Accepts the first hit that is found, including back faces.
    /// Turns dithering off. A cut-out then stops the ray where it is solid, and a blended surface where it is at least
    /// half opaque.
    bool for_depth = false;
    bool hit_dithered = false;  ///< Set when the ray meets a surface for which `for_depth` makes a difference.
  };
  struct Hit {
    int level = 0;
    int triangle = 0;
    glm::vec2 barycentrics{0.0F};  ///< The weights of the triangle's second and third corners.
    float footprint = 0.0F;
    bool back_face = false;
  };
  /// Returns the nearest hit, and shortens the query's range to it.
  [[nodiscard]] std::optional<Hit> cast(int level, Query& query) const;

  /// The material's values at a hit. Colors are linear.
  struct Surface {
    const Material* material = nullptr;
    glm::vec3 normal{0.0F};
    glm::vec3 color{0.0F};
    glm::vec3 emission{0.0F};
  };
  [[nodiscard]] Surface surface(const Hit& hit) const;

 private:
  struct Triangle {
    glm::vec3 corner;
    std::array<glm::vec3, 2> edges;
    const ModelPart* part;
    const std::uint32_t* indices;
    glm::vec2 uv_scales;  ///< The change per meter of the first and the second set of texture coordinates.
  };
  struct Level {
    std::vector<Triangle> triangles;
    Bvh bvh;
  };

  [[nodiscard]] ModelVertex vertex_at(const Hit& hit) const;
  /// Returns the mipmap level whose texels are about as wide as the hit's footprint. Level 0 is the image itself, and
  /// the result may exceed the last level.
  [[nodiscard]] int mipmap_level(const Hit& hit, Material::Slot slot) const;
  /// Samples a texture, or returns white if the material has none in that slot.
  [[nodiscard]] glm::vec4 texel(const Material& material, Material::Slot slot, const ModelVertex& vertex,
                                int mipmap) const;
  /// Whether a surface that is not opaque stops the ray.
  [[nodiscard]] bool passes_alpha_test(const Hit& hit, const Query& query) const;

  std::shared_ptr<const Model> model_;
  std::vector<std::optional<Level>> levels_;
  std::map<std::pair<const Image*, MipmapRule>, std::vector<Image>> mipmaps_;
};

}  // namespace stillpoint::engine::raycast
