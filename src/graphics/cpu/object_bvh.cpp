#include "graphics/cpu/object_bvh.h"

#include "base/space/rotation.h"

namespace stillpoint::engine::raycast {

ObjectBvh::ObjectBvh(const DrawList& list) {
  std::vector<Aabb<glm::vec3>> bounds;
  for (const PlacedModel& placed : list.object_models) {
    const Model& model = *placed.model;
    const glm::vec3& scale = placed.instance.scale;
    if (!(scale.x > 0.0F && scale.y > 0.0F && scale.z > 0.0F)) continue;
    const glm::vec4& turn = placed.instance.rotation;
    const glm::mat3 axes = glm::mat3_cast(glm::quat(turn.w, turn.x, turn.y, turn.z));
    glm::vec3 center = placed.instance.offset;
    glm::vec3 half(0.0F);
    glm::mat3 rows;
    for (int axis = 0; axis < 3; ++axis) {
      center += axes[axis] * (scale[axis] * (model.high[axis] + model.low[axis]) / 2);
      half += glm::abs(axes[axis]) * (scale[axis] * (model.high[axis] - model.low[axis]) / 2);
      rows[axis] = axes[axis] / scale[axis];
    }
    bounds.push_back({center - half, center + half});
    entries_.push_back({&placed, &model.bvh(), glm::transpose(rows)});
  }
  bvh_ = Bvh(bounds, 1);
}

std::optional<ObjectBvh::Hit> ObjectBvh::cast(ModelBvh::Query& query) const {
  std::optional<Hit> nearest;
  bvh_.traverse(query.origin, query.direction, query.range, [&](int leaf) {
    const int index = bvh_.primitives(leaf).front();
    const Entry& entry = entries_[index];
    if (entry.placed->only_shadow && !query.shadow) return;
    const Instance& instance = entry.placed->instance;
    const float inverse_scale = 3.0F / (instance.scale.x + instance.scale.y + instance.scale.z);
    ModelBvh::Query own{entry.model_from_body * (query.origin - instance.offset),
                        entry.model_from_body * query.direction, query.range, query.shadow, query.dithers,
                        // Offset the noise, so that different objects have their holes at different samples.
                        glm::fract(query.noise + 0.754878F * static_cast<float>(index & 1023)),
                        query.width * inverse_scale, query.spread * inverse_scale};
    const std::optional<ModelBvh::Hit> hit = entry.model_bvh->cast(own);
    if (!hit) return;
    nearest = {&entry, *hit};
    query.range = query.shadow ? -1.0F : own.range;
  });
  return nearest;
}

}  // namespace stillpoint::engine::raycast
