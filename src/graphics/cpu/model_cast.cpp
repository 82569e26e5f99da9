#include "graphics/cpu/model_cast.h"

#include <utility>

#include <glm/exponential.hpp>

#include "base/space/rotation.h"

namespace stillpoint::engine::raycast {

ModelCast::ModelCast(const DrawList& list, ModelShapes& shapes) {
  std::erase_if(shapes, [](const auto& entry) { return entry.first.use_count() <= 2; });
  std::vector<Bounds> bounds;
  for (const Batch& batch : list.batches) {
    const Model& model = *batch.model;
    ModelShape& shape = shapes.try_emplace(batch.model, batch.model).first->second;
    shape.prepare(batch.level);
    for (const Instance& instance : std::span(*batch.instances).first(batch.count)) {
      const glm::vec3 origin = batch.anchor + instance.offset;
      const glm::vec3 scale = instance.scale * batch.share_shown(instance);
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
      placed_.push_back({glm::transpose(rows), origin, 3.0F / (scale.x + scale.y + scale.z), &shape, batch.level,
                         instance.dissolve, instance.tint});
    }
  }
  tree_ = BoxTree(bounds);
}

std::pair<const ModelCast::Placed*, ModelShape::Hit> ModelCast::cast(ModelShape::Probe& probe) const {
  std::pair<const Placed*, ModelShape::Hit> nearest{};
  tree_.search(probe.origin, probe.direction, probe.range, [&](int index) {
    const Placed& one = placed_[index];
    if (probe.noise < one.dissolve.x || probe.noise >= one.dissolve.y) return;
    ModelShape::Probe own{one.model_from_body * (probe.origin - one.origin), one.model_from_body * probe.direction,
                          probe.range, probe.width * one.shrink, probe.spread * one.shrink,
                          // Another instance's holes are at other samples.
                          glm::fract(probe.noise + 0.754878F * static_cast<float>(index & 1023)), probe.shadow,
                          probe.for_depth};
    const std::optional<ModelShape::Hit> hit = one.shape->cast(one.level, own);
    probe.met_dithered = probe.met_dithered || own.met_dithered;
    if (hit) {
      nearest = {&one, *hit};
      probe.range = probe.shadow ? -1.0F : own.range;
    }
  });
  return nearest;
}

std::optional<ModelShape::Face> ModelCast::nearest(ModelShape::Probe& probe) const {
  const auto [one, hit] = cast(probe);
  if (one == nullptr) return std::nullopt;
  ModelShape::Face face = one->shape->face(hit);
  face.normal = face.normal * one->model_from_body;
  face.normal /= glm::length(face.normal) + 1e-20F;
  if (face.material->tinted) face.color *= glm::pow(glm::vec3(one->tint) / 255.0F, glm::vec3(2.2F));
  if (face.material->unlit) face.glow = std::exchange(face.color, glm::vec3(0.0F));
  return face;
}

}  // namespace stillpoint::engine::raycast
