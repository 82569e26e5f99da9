#include "graphics/scene/batcher.h"

#include <algorithm>

namespace stillpoint::engine {

Batcher::Batcher(std::shared_ptr<const Model> model, double focal_length, float range)
    : model_(std::move(model)), range_(range), piles_(2 * model_->errors.size()) {
  for (const float error : model_->errors) starts_.push_back(error * static_cast<float>(focal_length));
}

void Batcher::add(const Instance& instance, float distance, bool in_view) {
  const float size = std::max({instance.scale.x, instance.scale.y, instance.scale.z});
  const auto pile_on = [&](std::size_t level, const glm::vec2& dissolve) {
    Pile& pile = piles_[2 * level + (in_view ? 1 : 0)];
    pile.instances.emplace_back(instance).dissolve = dissolve;
    pile.nearest = std::min(pile.nearest, distance);
    pile.farthest = std::max(pile.farthest, distance);
    pile.largest = std::max(pile.largest, size);
  };
  std::size_t level = starts_.size() - 1;
  while (level > 0 && distance < starts_[level] * size) --level;
  const float start = starts_[level] * size;
  const float share = distance < start * (1.0F + blend) ? (distance - start) / (start * blend) : 1.0F;
  pile_on(level, {0.0F, share});
  if (share < 1.0F) pile_on(level - 1, {share, 1.0F});
}

void Batcher::finish(std::vector<Batch>& batches) {
  for (std::size_t k = 0; k < piles_.size(); ++k) {
    Pile& pile = piles_[k];
    if (pile.instances.empty()) continue;
    const auto count = static_cast<int>(pile.instances.size());
    const float reach = pile.largest * model_->reach();
    batches.push_back({.model = model_,
                       .level = static_cast<int>(k / 2),
                       .instances = std::make_shared<std::vector<Instance>>(std::move(pile.instances)),
                       .count = count,
                       .radius = pile.farthest + reach,
                       .nearest = std::max(pile.nearest - reach, 0.0F),
                       .largest = pile.largest,
                       .range = range_,
                       .in_view = k % 2 == 1});
    pile = {};
  }
}

}  // namespace stillpoint::engine
