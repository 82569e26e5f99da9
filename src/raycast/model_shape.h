#pragma once

#include <map>
#include <optional>

#include "assets/model.h"
#include "raycast/box_tree.h"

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
    float uv_scale;  ///< For each meter.
  };
  struct Level {
    std::vector<Triangle> triangles;
    BoxTree tree;
  };

  [[nodiscard]] ModelVertex vertex_at(const Hit& hit) const;
  /// White, for a material that has no such texture.
  [[nodiscard]] glm::vec4 texel(const Hit& hit, Material::Slot slot, const glm::vec2& uv) const;

  std::shared_ptr<const Model> model_;
  std::vector<std::optional<Level>> levels_;
  std::map<const Image*, std::vector<Image>> mipmaps_;
};

}  // namespace stillpoint::engine::raycast
