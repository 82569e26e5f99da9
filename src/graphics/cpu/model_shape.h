#pragma once

#include <map>
#include <optional>

#include "formats/models/mipmaps.h"
#include "graphics/cpu/box_tree.h"

namespace stillpoint::engine::raycast {

/// A model with what rays need of it, made a level at a time.
class ModelShape {
 public:
  explicit ModelShape(std::shared_ptr<const Model> model);

  /// Before any ray meets that level.
  void prepare(int level);

  /// In the model's own space. Distances are in lengths of the direction.
  struct Probe {
    glm::vec3 origin;
    glm::vec3 direction;
    float range;
    float width;  ///< Its footprint is this, plus `spread` for each unit of distance.
    float spread;
    float noise;  ///< From 0 to 1. A see-through surface stops as many rays as it is opaque.
    bool shadow;  ///< Any hit will do, and from behind too.
    /// No noise is used: a cut-out stops it where it is solid, and a blended surface where it is at least half opaque.
    bool for_depth = false;
    bool met_dithered = false;  ///< Set once it has met a surface at which `for_depth` makes a difference.
  };
  struct Hit {
    int level = 0;
    int triangle = 0;
    glm::vec2 weights{0.0F};  ///< Of its second and third corner.
    float footprint = 0.0F;
    bool behind = false;
  };
  /// Shortens the probe's range to what it gives.
  [[nodiscard]] std::optional<Hit> cast(int level, Probe& probe) const;

  /// Colors are linear.
  struct Face {
    const Material* material = nullptr;
    glm::vec3 normal{0.0F};
    glm::vec3 color{0.0F};
    glm::vec3 glow{0.0F};
  };
  [[nodiscard]] Face face(const Hit& hit) const;

 private:
  struct Triangle {
    glm::vec3 corner;
    std::array<glm::vec3, 2> sides;
    const ModelPart* part;
    const std::uint32_t* indices;
    glm::vec2 uv_scales;  ///< How much a vertex's first and second coordinates change in a meter.
  };
  struct Level {
    std::vector<Triangle> triangles;
    BoxTree tree;
  };

  [[nodiscard]] ModelVertex vertex_at(const Hit& hit) const;
  /// The mipmap whose texels are about as wide as the hit's footprint, which may be past the last. 0 is the image
  /// itself.
  [[nodiscard]] int mipmap_level(const Hit& hit, Material::Slot slot) const;
  /// White, for a material that has no such texture.
  [[nodiscard]] glm::vec4 texel(const Material& material, Material::Slot slot, const ModelVertex& vertex,
                                int mipmap) const;
  /// Whether a probe ends at a see-through surface.
  [[nodiscard]] bool stops(const Hit& hit, const Probe& probe) const;

  std::shared_ptr<const Model> model_;
  std::vector<std::optional<Level>> levels_;
  std::map<std::pair<const Image*, MipmapRule>, std::vector<Image>> mipmaps_;
};

}  // namespace stillpoint::engine::raycast
