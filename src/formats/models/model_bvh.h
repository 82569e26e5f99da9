#pragma once

#include <map>
#include <optional>

#include "formats/models/bvh.h"
#include "formats/models/mipmaps.h"

namespace stillpoint::engine {

/// The finest level of a model, prepared for rays. Every sensor meets this one shape. It is thread-safe, and
/// `Model::bvh` makes it.
class ModelBvh {
 public:
  explicit ModelBvh(const Model& model);

  /// A ray in the model's own space, and its options. Distances are in multiples of `direction`.
  struct Query {
    glm::vec3 origin;
    glm::vec3 direction;
    float range;
    bool shadow = false;  ///< Accepts the first hit that is found, including back faces.
    /// Without dithering, a cut-out stops the ray where it is solid, and a blended surface where it is at least half
    /// opaque. With it, they stop rays in proportion to their opacity, as a picture needs.
    bool dithers = false;
    float noise = 0.0F;  ///< The dither value, from 0 to 1.
    float width = 0.0F;  ///< The footprint is `width` plus `spread` for each unit of distance.
    float spread = 0.0F;
  };
  struct Hit {
    int triangle = 0;
    glm::vec2 barycentrics{0.0F};  ///< The weights of the triangle's second and third corners.
    bool back_face = false;
  };
  /// Returns the nearest hit, and shortens the query's range to it.
  [[nodiscard]] std::optional<Hit> cast(Query& query) const;

  /// Returns the normal of the triangle that was hit, on the ray's side of it. It is a unit vector in the frame
  /// that `model_from_frame` converts from.
  [[nodiscard]] glm::dvec3 face_normal(const Hit& hit, const glm::mat3& model_from_frame = glm::mat3(1.0F)) const;

  /// Calls `visit(a, b, c)` with the corners of each triangle that a box may meet, as its center moves from `from` by
  /// `travel`.
  template <class Visit>
  void sweep(const glm::vec3& from, const glm::vec3& travel, const glm::vec3& half_size, const Visit& visit) const {
    bvh_.sweep(from, travel, half_size, [&](int leaf) {
      for (const Triangle& triangle :
           std::span(triangles_).subspan(std::size_t{4} * leaf, bvh_.primitives(leaf).size())) {
        const auto corner = [&](int k) { return triangle.part->vertices[triangle.indices[k]].position; };
        visit(corner(0), corner(1), corner(2));
      }
    });
  }

  /// The material's values at a hit. Colors are linear.
  struct Surface {
    const Material* material = nullptr;
    glm::vec3 normal{0.0F};
    glm::vec3 color{0.0F};
    glm::vec3 emission{0.0F};
    glm::vec2 roughness_and_metalness{1.0F, 0.0F};
  };
  /// Returns the surface as a pixel of this footprint sees it.
  [[nodiscard]] Surface surface(const Hit& hit, float footprint) const;

 private:
  struct Triangle {
    const ModelPart* part = nullptr;
    const std::uint32_t* indices = nullptr;
    glm::vec2 uv_scales{0.0F};  ///< The change per meter of the first and the second set of texture coordinates.
    /// For the alpha test: the position of each corner in the color map, in texels, and the factor on the map's alpha.
    std::array<glm::vec3, 3> alpha_corners{};
  };
  /// The four triangles of a leaf, by axis. An unused triangle has edges of no length.
  struct Leaf {
    std::array<Float4, 3> corner;
    std::array<Float4, 3> first_edge;
    std::array<Float4, 3> second_edge;
  };
  using Mipmaps = std::map<std::pair<const Image*, MipmapRule>, std::vector<Image>>;

  [[nodiscard]] ModelVertex vertex_at(const Hit& hit) const;
  /// Returns the mipmap level whose texels are about as wide as the footprint. Level 0 is the image itself, and the
  /// result may exceed the last level.
  [[nodiscard]] int mipmap_level(const Hit& hit, float footprint, Material::Slot slot) const;
  /// Samples a texture, or returns white if the material has none in that slot.
  [[nodiscard]] glm::vec4 texel(const Material& material, Material::Slot slot, const ModelVertex& vertex,
                                int mipmap) const;
  /// Whether a surface that is not opaque stops the ray.
  [[nodiscard]] bool passes_alpha_test(const Hit& hit, const Query& query, float distance) const;

  const Model& model_;
  Bvh bvh_;
  std::vector<Leaf> leaves_;
  std::vector<Triangle> triangles_;  ///< There are four for each leaf.
  Lazy<Mipmaps> mipmaps_;
};

}  // namespace stillpoint::engine
