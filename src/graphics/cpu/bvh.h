#pragma once

#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "base/range.h"

namespace stillpoint::engine::raycast {

/// A bounding volume hierarchy. It identifies each primitive by the index of its box in the constructor's argument.
class Bvh {
 public:
  explicit Bvh(std::span<const Aabb<glm::vec3>> boxes = {});

  /// Calls `visit(primitive)` for the primitives in each leaf that a ray enters within `range`, roughly nearest first.
  /// `visit` may shorten the variable that `range` refers to, or make it negative to end the traversal.
  template <class Visit>
  void traverse(const glm::vec3& origin, const glm::vec3& direction, const float& range, const Visit& visit) const {
    if (primitives_.empty()) return;
    // The clamp avoids infinity times zero, which would lose a ray that runs along the face of a box.
    const glm::vec3 inverse = glm::clamp(1.0F / direction, -1e20F, 1e20F);
    const auto entry = [&](int node) {
      const glm::vec3 low = (nodes_[node].bounds.low - origin) * inverse;
      const glm::vec3 high = (nodes_[node].bounds.high - origin) * inverse;
      const glm::vec3 first = glm::min(low, high);
      const glm::vec3 last = glm::max(low, high);
      const float in = glm::max(glm::max(first.x, first.y), glm::max(first.z, 0.0F));
      return StackEntry{node, in <= 1.000001F * glm::min(glm::min(last.x, last.y), last.z) ? in : HUGE_VALF};
    };
    std::array<StackEntry, max_depth + 2> stack;
    stack[0] = entry(0);
    for (int count = 1; count > 0;) {
      const StackEntry next = stack[--count];
      if (next.entry >= range) continue;
      const Node& node = nodes_[next.node];
      for (int k = 0; k < node.count && range >= 0.0F; ++k) visit(primitives_[node.first + k]);
      if (node.count > 0) continue;
      StackEntry nearer = entry(node.first);
      StackEntry farther = entry(node.first + 1);
      if (farther.entry < nearer.entry) std::swap(nearer, farther);
      stack[count] = farther;
      count += farther.entry < range ? 1 : 0;
      stack[count] = nearer;
      count += nearer.entry < range ? 1 : 0;
    }
  }

 private:
  static constexpr int max_depth = 96;

  struct Node {
    Aabb<glm::vec3> bounds;
    int first = 0;  ///< The index of a leaf's first primitive, or of an inner node's first child.
    int count = 0;  ///< The number of primitives in a leaf, or zero for an inner node.
  };
  struct StackEntry {
    int node;
    float entry;
  };

  void subdivide(int index, int depth, std::span<const Aabb<glm::vec3>> boxes);

  std::vector<Node> nodes_;
  std::vector<int> primitives_;
};

}  // namespace stillpoint::engine::raycast
