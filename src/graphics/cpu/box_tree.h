#pragma once

#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "base/space/vectors.h"

namespace stillpoint::engine::raycast {

struct Bounds {
  glm::vec3 low{HUGE_VALF};
  glm::vec3 high{-HUGE_VALF};

  void include(const Bounds& other) {
    low = glm::min(low, other.low);
    high = glm::max(high, other.high);
  }
};

/// A bounding volume hierarchy over things that are known by their numbers.
class BoxTree {
 public:
  explicit BoxTree(std::span<const Bounds> things = {});

  /// Calls `visit(thing)` for those whose boxes a ray meets within `range`, the nearer ones mostly first. That may
  /// shorten the range, and end the search with a negative one.
  template <class Visit>
  void search(const glm::vec3& origin, const glm::vec3& direction, const float& range, const Visit& visit) const {
    if (things_.empty()) return;
    // Never infinite, which times zero would lose a ray that runs along a box's face.
    const glm::vec3 inverse = glm::clamp(1.0F / direction, -1e20F, 1e20F);
    const auto entry = [&](int node) {
      const glm::vec3 low = (nodes_[node].bounds.low - origin) * inverse;
      const glm::vec3 high = (nodes_[node].bounds.high - origin) * inverse;
      const glm::vec3 first = glm::min(low, high);
      const glm::vec3 last = glm::max(low, high);
      const float in = glm::max(glm::max(first.x, first.y), glm::max(first.z, 0.0F));
      return Open{node, in <= 1.000001F * glm::min(glm::min(last.x, last.y), last.z) ? in : HUGE_VALF};
    };
    std::array<Open, max_depth + 2> open;
    open[0] = entry(0);
    for (int count = 1; count > 0;) {
      const Open next = open[--count];
      if (next.entry >= range) continue;
      const Node& node = nodes_[next.node];
      for (int k = 0; k < node.count && range >= 0.0F; ++k) visit(things_[node.first + k]);
      if (node.count > 0) continue;
      Open near = entry(node.first);
      Open far = entry(node.first + 1);
      if (far.entry < near.entry) std::swap(near, far);
      open[count] = far;
      count += far.entry < range ? 1 : 0;
      open[count] = near;
      count += near.entry < range ? 1 : 0;
    }
  }

 private:
  static constexpr int max_depth = 96;

  struct Node {
    Bounds bounds;
    int first = 0;  ///< Of its things, or of its two children.
    int count = 0;  ///< Of its things.
  };
  struct Open {
    int node;
    float entry;
  };

  void divide(int index, int depth, std::span<const Bounds> things);

  std::vector<Node> nodes_;
  std::vector<int> things_;
};

}  // namespace stillpoint::engine::raycast
