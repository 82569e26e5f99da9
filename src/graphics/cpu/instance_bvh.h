#pragma once

#include "graphics/cpu/model_bvh.h"
#include "graphics/scene/draw_list.h"

namespace stillpoint::engine::raycast {

/// The models' BVHs, which are reused from picture to picture.
using ModelBvhCache = std::map<std::shared_ptr<const Model>, ModelBvh>;

/// The top level of a two-level BVH over one frame's objects, rocks and plants. Rays are in meters relative to the eye,
/// on the body's axes. Queries are thread-safe.
class InstanceBvh {
 public:
  /// Adds the missing models to `bvhs`, and removes those that are no longer used. The cache must outlive this object.
  InstanceBvh(const DrawList& list, ModelBvhCache& bvhs);

  /// Returns the nearest surface that a query hits, and shortens the query's range to it.
  [[nodiscard]] std::optional<ModelBvh::Surface> nearest(ModelBvh::Query& query) const;
  [[nodiscard]] bool is_occluded(ModelBvh::Query query) const { return cast(query).first != nullptr; }

 private:
  struct Entry {
    glm::mat3 model_from_body;
    glm::vec3 origin;
    float inverse_scale;  ///< Roughly converts a length to the model's own space.
    const ModelBvh* model_bvh;
    int level;
    glm::vec2 dissolve;
    Texel tint;
  };

  [[nodiscard]] std::pair<const Entry*, ModelBvh::Hit> cast(ModelBvh::Query& query) const;

  std::vector<Entry> entries_;
  Bvh bvh_;
};

}  // namespace stillpoint::engine::raycast
