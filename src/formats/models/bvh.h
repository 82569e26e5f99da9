#pragma once

#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "base/range.h"

// g++ would unroll a loop over four lanes first, and then fail to make it vector code.
#if defined(__GNUC__) && !defined(__clang__)
#define STILLPOINT_KEEP_LOOP _Pragma("GCC unroll 1")
#else
#define STILLPOINT_KEEP_LOOP
#endif

namespace stillpoint::engine {

/// Four numbers that a plain loop works on as one vector.
struct alignas(16) Float4 : std::array<float, 4> {};

/// A bounding volume hierarchy whose nodes have four children, which a ray tests together. It is built with the binned
/// surface area heuristic (Wald, "On fast Construction of SAH-based Bounding Volume Hierarchies").
class Bvh {
 public:
  Bvh() = default;
  /// A primitive is known by the index of its box. A leaf has at most `leaf_size` of them.
  Bvh(std::span<const Aabb<glm::vec3>> boxes, std::size_t leaf_size);

  [[nodiscard]] int leaves() const { return static_cast<int>(leaf_starts_.size()) - 1; }
  [[nodiscard]] std::span<const int> primitives(int leaf) const {
    return std::span(primitives_).subspan(leaf_starts_[leaf], leaf_starts_[leaf + 1] - leaf_starts_[leaf]);
  }
  [[nodiscard]] std::size_t bytes() const {
    return nodes_.size() * sizeof(Node) + 2 * primitives_.size() * sizeof(int);
  }

  /// Calls `visit(leaf)` for each leaf that a ray enters within `range`, roughly nearest first. `visit` may shorten the
  /// variable that `range` refers to, or make it negative to end the traversal.
  template <class Visit>
  void traverse(const glm::vec3& origin, const glm::vec3& direction, const float& range, const Visit& visit) const {
    if (nodes_.empty()) return;
    // The clamp avoids infinity times zero, which would lose a ray that runs along the face of a box.
    const glm::vec3 inverse = glm::clamp(1.0F / direction, -1e20F, 1e20F);
    const glm::ivec3 facing(glm::lessThan(inverse, glm::vec3(0.0F)));
    std::array<StackEntry, 3 * max_depth + 4> stack;  // NOLINT(*-member-init): only what is pushed is read.
    stack[0] = {0, 0.0F};
    for (int count = 1; count > 0;) {
      const StackEntry next = stack[--count];
      if (next.entry > range) continue;
      if (next.child < 0) {
        visit(~next.child);
        continue;
      }
      const Node& node = nodes_[next.child];
      const Float4 entries = entries_into(node, origin, inverse, facing, range);
      const int first = count;
      for (int k = 0; k < 4; ++k) {
        stack[count] = {node.children[k], entries[k]};
        count += entries[k] < HUGE_VALF ? 1 : 0;
      }
      // The nearest child goes on top.
      for (int k = first; k + 1 < count; ++k) {
        if (stack[k].entry < stack[count - 1].entry) std::swap(stack[k], stack[count - 1]);
      }
    }
  }

  /// Calls `visit(leaf)` for each leaf that a box may meet, as its center moves from `from` by `travel`.
  template <class Visit>
  void sweep(const glm::vec3& from, const glm::vec3& travel, const glm::vec3& half_size, const Visit& visit) const {
    if (nodes_.empty()) return;
    const glm::vec3 inverse = glm::clamp(1.0F / travel, -1e20F, 1e20F);
    const glm::ivec3 facing(glm::lessThan(inverse, glm::vec3(0.0F)));
    std::array<int, 3 * max_depth + 4> stack;  // NOLINT(*-member-init): only what is pushed is read.
    stack[0] = 0;
    for (int count = 1; count > 0;) {
      const int next = stack[--count];
      if (next < 0) {
        visit(~next);
        continue;
      }
      Node node = nodes_[next];
      for (int axis = 0; axis < 3; ++axis) {
        for (float& low : node.corners[0][axis]) low -= half_size[axis];
        for (float& high : node.corners[1][axis]) high += half_size[axis];
      }
      const Float4 entries = entries_into(node, from, inverse, facing, 1.0F);
      for (int k = 0; k < 4; ++k) {
        if (entries[k] < HUGE_VALF) stack[count++] = node.children[k];
      }
    }
  }

 private:
  static constexpr int max_depth = 48;

  struct Node {
    /// The children's boxes, by low or high corner and then by axis. An unused child has an empty box.
    std::array<std::array<Float4, 3>, 2> corners;
    std::array<int, 4> children;  ///< The index of a node, or the complement of the index of a leaf.
  };
  struct StackEntry {
    int child;
    float entry;
  };

  /// Returns the distance at which a ray enters each child's box, or infinity if it does not within `range`.
  static Float4 entries_into(const Node& node, const glm::vec3& origin, const glm::vec3& inverse,
                             const glm::ivec3& facing, float range) {
    const auto greater = [](float a, float b) { return a > b ? a : b; };
    const auto lesser = [](float a, float b) { return a < b ? a : b; };
    Float4 entries;  // NOLINT(*-member-init): the loop fills it.
    STILLPOINT_KEEP_LOOP
    for (int k = 0; k < 4; ++k) {
      const auto to = [&](int corner, int axis) {
        return (node.corners[corner][axis][k] - origin[axis]) * inverse[axis];
      };
      const float in = greater(greater(to(facing.x, 0), to(facing.y, 1)), greater(to(facing.z, 2), 0.0F));
      const float out = lesser(lesser(to(1 - facing.x, 0), to(1 - facing.y, 1)), lesser(to(1 - facing.z, 2), range));
      entries[k] = in <= 1.000001F * out ? in : HUGE_VALF;
    }
    return entries;
  }

  /// Adds the node for some of the primitives, and returns its index.
  int add_node(std::span<int> members, int depth, std::span<const Aabb<glm::vec3>> boxes, std::size_t leaf_size);

  std::vector<Node> nodes_;
  std::vector<int> primitives_;
  std::vector<int> leaf_starts_{0};
};

}  // namespace stillpoint::engine
