#include "graphics/cpu/instance_bvh.h"

#include <utility>

#include <glm/exponential.hpp>

#include "base/space/rotation.h"

namespace stillpoint::engine::raycast {

InstanceBvh::InstanceBvh(const DrawList& list, ModelBvhCache& bvhs) {
  // The cache holds each model twice, as the key and in its BVH, so a count of two means that no one else uses it.
  std::erase_if(bvhs, [](const auto& entry) { return entry.first.use_count() <= 2; });
  std::vector<Aabb<glm::vec3>> bounds;
  for (const InstanceBatch& batch : list.batches) {
    const Model& model = *batch.model;
    ModelBvh& model_bvh = bvhs.try_emplace(batch.model, batch.model).first->second;
    model_bvh.prepare(batch.level);
    for (const Instance& instance : std::span(*batch.instances).first(batch.count)) {
      const glm::vec3 origin = batch.anchor + instance.offset;
      const glm::vec3 scale = instance.scale * batch.visible_scale(instance);
      if (!(scale.x > 0.0F && scale.y > 0.0F && scale.z > 0.0F)) continue;
      const glm::vec4& turn = instance.rotation;
      const glm::mat3 axes = glm::mat3_cast(glm::quat(turn.w, turn.x, turn.y, turn.z));
      glm::vec3 center = origin;
      glm::vec3 half(0.0F);
      glm::mat3 rows;
      for (int axis = 0; axis < 3; ++axis) {
        center += axes[axis] * (scale[axis] * (model.high[axis] + model.low[axis]) / 2);
        half += glm::abs(axes[axis]) * (scale[axis] * (model.high[axis] - model.low[axis]) / 2);
        rows[axis] = axes[axis] / scale[axis];
      }
      bounds.push_back({center - half, center + half});
      entries_.push_back({glm::transpose(rows), origin, 3.0F / (scale.x + scale.y + scale.z), &model_bvh, batch.level,
                          instance.dissolve, instance.tint});
    }
  }
  bvh_ = Bvh(bounds);
}

std::pair<const InstanceBvh::Entry*, ModelBvh::Hit> InstanceBvh::cast(ModelBvh::Query& query) const {
  std::pair<const Entry*, ModelBvh::Hit> nearest{};
  bvh_.traverse(query.origin, query.direction, query.range, [&](int index) {
    const Entry& entry = entries_[index];
    if (query.noise < entry.dissolve.x || query.noise >= entry.dissolve.y) return;
    ModelBvh::Query own{entry.model_from_body * (query.origin - entry.origin), entry.model_from_body * query.direction,
                        query.range, query.width * entry.inverse_scale, query.spread * entry.inverse_scale,
                        // Offset the noise, so that different instances have their holes at different samples.
                        glm::fract(query.noise + 0.754878F * static_cast<float>(index & 1023)), query.shadow,
                        query.for_depth};
    const std::optional<ModelBvh::Hit> hit = entry.model_bvh->cast(entry.level, own);
    query.hit_dithered = query.hit_dithered || own.hit_dithered;
    if (hit) {
      nearest = {&entry, *hit};
      query.range = query.shadow ? -1.0F : own.range;
    }
  });
  return nearest;
}

std::optional<ModelBvh::Surface> InstanceBvh::nearest(ModelBvh::Query& query) const {
  const auto [entry, hit] = cast(query);
  if (entry == nullptr) return std::nullopt;
  ModelBvh::Surface surface = entry->model_bvh->surface(hit);
  surface.normal = surface.normal * entry->model_from_body;
  surface.normal /= glm::length(surface.normal) + 1e-20F;
  if (surface.material->tinted) surface.color *= decode_gamma(glm::vec3(entry->tint) / 255.0F);
  if (surface.material->unlit) surface.emission = std::exchange(surface.color, glm::vec3(0.0F));
  return surface;
}

}  // namespace stillpoint::engine::raycast
