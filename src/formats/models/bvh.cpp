#include "formats/models/bvh.h"

#include <algorithm>
#include <tuple>

#include "ground/batches.h"

namespace stillpoint::engine {
namespace {

using Box3 = Aabb<glm::vec3>;

float half_area(const Box3& box) {
  const glm::vec3 size = glm::max(box.size(), 0.0F);
  return size.x * size.y + size.y * size.z + size.z * size.x;
}

/// Reorders primitives into two groups, and returns the size of the first. With `evenly`, or where the heuristic finds
/// no split, the groups are halves, which bounds the depth of the tree.
std::size_t split_in_two(std::span<int> members, std::span<const Box3> boxes, bool evenly) {
  constexpr int bins = 12;
  Box3 centers;
  for (const int primitive : members) centers.include(boxes[primitive].center());
  const auto bin_of = [&](int primitive, int axis) {
    const float share = (boxes[primitive].center()[axis] - centers.low[axis]) / centers.size()[axis];
    return std::min(static_cast<int>(share * bins), bins - 1);
  };
  float least_cost = HUGE_VALF;
  glm::ivec2 best(-1);  // The axis, and the last bin of the first group.
  for (int axis = 0; axis < 3 && !evenly; ++axis) {
    if (!(centers.size()[axis] > 0.0F && centers.size()[axis] < HUGE_VALF)) continue;
    std::array<Box3, bins> bounds;
    std::array<float, bins> counts{};
    for (const int primitive : members) {
      const int bin = bin_of(primitive, axis);
      bounds[bin].include(boxes[primitive]);
      ++counts[bin];
    }
    std::array<float, bins> costs_after{};
    Box3 side;
    float count = 0.0F;
    for (int bin = bins - 1; bin > 0; --bin) {
      side.include(bounds[bin]);
      costs_after[bin - 1] = half_area(side) * (count += counts[bin]);
    }
    side = {};
    count = 0.0F;
    for (int bin = 0; bin + 1 < bins; ++bin) {
      side.include(bounds[bin]);
      const float cost = half_area(side) * (count += counts[bin]) + costs_after[bin];
      if (cost < least_cost) std::tie(least_cost, best) = std::pair(cost, glm::ivec2(axis, bin));
    }
  }
  if (best.x < 0) return members.size() / 2;
  return members.size() - std::ranges::stable_partition(members, [&](int primitive) {
                            return bin_of(primitive, best.x) <= best.y;
                          }).size();
}

}  // namespace

Bvh::Bvh(std::span<const Box3> boxes, std::size_t leaf_size) : primitives_(all_indices(boxes.size())) {
  if (!boxes.empty()) add_node(primitives_, 0, boxes, leaf_size);
}

int Bvh::add_node(std::span<int> members, int depth, std::span<const Box3> boxes, std::size_t leaf_size) {
  // The largest group is split until there are four, which stay in the order of their primitives.
  std::vector<std::span<int>> groups{members};
  while (groups.size() < 4) {
    const auto largest = std::ranges::max_element(groups, {}, [](std::span<int> group) { return group.size(); });
    if (largest->size() <= leaf_size) break;
    const std::span<int> whole = *largest;
    const std::size_t first = split_in_two(whole, boxes, depth >= max_depth - 16);
    *largest = whole.subspan(first);
    groups.insert(largest, whole.first(first));
  }
  const auto index = static_cast<int>(nodes_.size());
  nodes_.emplace_back();
  groups.resize(4);
  for (std::size_t k = 0; k < groups.size(); ++k) {
    Box3 bounds;
    for (const int primitive : groups[k]) bounds.include(boxes[primitive]);
    int child = ~leaves();
    if (groups[k].size() > leaf_size) {
      child = add_node(groups[k], depth + 1, boxes, leaf_size);
    } else if (!groups[k].empty()) {
      leaf_starts_.push_back(leaf_starts_.back() + static_cast<int>(groups[k].size()));
    }
    Node& node = nodes_[index];
    node.children[k] = child;
    for (int axis = 0; axis < 3; ++axis) {
      node.corners[0][axis][k] = bounds.low[axis];
      node.corners[1][axis][k] = bounds.high[axis];
    }
  }
  return index;
}

}  // namespace stillpoint::engine
