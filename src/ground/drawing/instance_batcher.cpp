#include "ground/drawing/instance_batcher.h"

#include <algorithm>

namespace stillpoint::engine {

InstanceBatcher::InstanceBatcher(std::shared_ptr<const Model> model, double focal_length, float range)
    : model_(std::move(model)), range_(range), buckets_(2 * model_->errors.size()) {
  for (const float error : model_->errors) level_starts_.push_back(error * static_cast<float>(focal_length));
}

void InstanceBatcher::add(const Instance& instance, float distance, bool in_view) {
  const float size = std::max({instance.scale.x, instance.scale.y, instance.scale.z});
  const auto add_to_level = [&](std::size_t level, const glm::vec2& dissolve) {
    Bucket& bucket = buckets_[2 * level + (in_view ? 1 : 0)];
    bucket.instances.emplace_back(instance).dissolve = dissolve;
    bucket.nearest = std::min(bucket.nearest, distance);
    bucket.farthest = std::max(bucket.farthest, distance);
    bucket.largest = std::max(bucket.largest, size);
  };
  std::size_t level = level_starts_.size() - 1;
  while (level > 0 && distance < level_starts_[level] * size) --level;
  const float start = level_starts_[level] * size;
  const float fade = distance < start * (1.0F + fade_width) ? (distance - start) / (start * fade_width) : 1.0F;
  add_to_level(level, {0.0F, fade});
  if (fade < 1.0F) add_to_level(level - 1, {fade, 1.0F});
}

void InstanceBatcher::finish(std::vector<InstanceBatch>& batches) {
  for (std::size_t k = 0; k < buckets_.size(); ++k) {
    Bucket& bucket = buckets_[k];
    if (bucket.instances.empty()) continue;
    const auto count = static_cast<int>(bucket.instances.size());
    const float radius = bucket.largest * model_->bounding_radius();
    batches.push_back({.model = model_,
                       .level = static_cast<int>(k / 2),
                       .instances = std::make_shared<std::vector<Instance>>(std::move(bucket.instances)),
                       .count = count,
                       .radius = bucket.farthest + radius,
                       .nearest = std::max(bucket.nearest - radius, 0.0F),
                       .largest = bucket.largest,
                       .range = range_,
                       .in_view = k % 2 == 1});
  }
}

void choose_depth_levels(std::span<InstanceBatch> batches) {
  std::size_t triangles = 0;
  for (InstanceBatch& batch : batches) {
    triangles += batch.model->triangles(0) * batch.count;
    batch.finest_in_depth = triangles < max_depth_triangles;
  }
}

}  // namespace stillpoint::engine
