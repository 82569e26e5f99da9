#include "graphics/cpu/box_tree.h"

#include <algorithm>
#include <utility>

#include "ground/batches.h"

namespace stillpoint::engine::raycast {

BoxTree::BoxTree(std::span<const Bounds> things)
    : nodes_{{.count = static_cast<int>(things.size())}}, things_(first_numbers(things.size())) {
  divide(0, 0, things);
}

void BoxTree::divide(int index, int depth, std::span<const Bounds> things) {
  const std::span<int> own = std::span(things_).subspan(nodes_[index].first, nodes_[index].count);
  const auto center = [&](int thing) { return (things[thing].low + things[thing].high) / 2.0F; };
  Bounds centers;
  for (const int thing : own) {
    nodes_[index].bounds.include(things[thing]);
    centers.include({center(thing), center(thing)});
  }
  if (own.size() <= 2) return;

  // In the middle of the longest side, which sets what is far apart early. Deep down, at the median, which ends soon.
  const glm::vec3 size = centers.high - centers.low;
  const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
  const float middle = centers.low[axis] + size[axis] / 2;
  auto split = std::partition(own.begin(), own.end(), [&](int thing) { return center(thing)[axis] < middle; });
  if (split == own.begin() || split == own.end() || depth >= max_depth - 32) {
    split = own.begin() + std::ssize(own) / 2;
    std::ranges::nth_element(own, split, {}, [&](int thing) { return center(thing)[axis]; });
  }
  const auto lower = static_cast<int>(split - own.begin());
  const auto children = static_cast<int>(nodes_.size());
  const int first = std::exchange(nodes_[index].first, children);
  const int count = std::exchange(nodes_[index].count, 0);
  nodes_.push_back({.first = first, .count = lower});
  nodes_.push_back({.first = first + lower, .count = count - lower});
  divide(children, depth + 1, things);
  divide(children + 1, depth + 1, things);
}

}  // namespace stillpoint::engine::raycast
