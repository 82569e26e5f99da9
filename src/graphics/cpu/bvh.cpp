#include "graphics/cpu/bvh.h"

#include <algorithm>
#include <utility>

#include "ground/batches.h"

namespace stillpoint::engine::raycast {

Bvh::Bvh(std::span<const Aabb<glm::vec3>> boxes)
    : nodes_{{.count = static_cast<int>(boxes.size())}}, primitives_(all_indices(boxes.size())) {
  subdivide(0, 0, boxes);
}

void Bvh::subdivide(int index, int depth, std::span<const Aabb<glm::vec3>> boxes) {
  const std::span<int> members = std::span(primitives_).subspan(nodes_[index].first, nodes_[index].count);
  const auto center = [&](int primitive) { return boxes[primitive].center(); };
  Aabb<glm::vec3> centers;
  for (const int primitive : members) {
    nodes_[index].bounds.include(boxes[primitive]);
    centers.include(center(primitive));
  }
  if (members.size() <= 2) return;

  // Splitting the longest axis in the middle separates distant primitives early. The fallback is a median split, which
  // bounds the depth of the tree.
  const glm::vec3 size = centers.size();
  const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
  const float middle = centers.low[axis] + size[axis] / 2;
  auto split =
      std::partition(members.begin(), members.end(), [&](int primitive) { return center(primitive)[axis] < middle; });
  if (split == members.begin() || split == members.end() || depth >= max_depth - 32) {
    split = members.begin() + std::ssize(members) / 2;
    std::ranges::nth_element(members, split, {}, [&](int primitive) { return center(primitive)[axis]; });
  }
  const auto lower = static_cast<int>(split - members.begin());
  const auto children = static_cast<int>(nodes_.size());
  const int first = std::exchange(nodes_[index].first, children);
  const int count = std::exchange(nodes_[index].count, 0);
  nodes_.push_back({.first = first, .count = lower});
  nodes_.push_back({.first = first + lower, .count = count - lower});
  subdivide(children, depth + 1, boxes);
  subdivide(children + 1, depth + 1, boxes);
}

}  // namespace stillpoint::engine::raycast
