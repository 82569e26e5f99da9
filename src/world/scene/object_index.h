#pragma once

#include <vector>

#include "world/scene/object.h"

namespace stillpoint::engine {

/// The objects of one frame, in an octree of integer cells. A cell splits when it holds more than a few, and knows how
/// far they reach out of it. Cube cells would not do: objects are also in orbit, and between the planets.
class ObjectIndex {
 public:
  struct Entry {
    ObjectId id;
    Position position;
    double reach = 0.0;
  };

  [[nodiscard]] bool empty() const { return nodes_.front().count == 0; }
  void insert(const Entry& entry);
  void erase(const Entry& entry);
  void move(const Entry& entry, const Position& to);

  /// Calls `visit(entry, offset)` for the entries of every cell for which `enter(low, high, reach)` says so, nearer
  /// cells mostly first. Offsets and corners are in meters from `origin`.
  template <class Enter, class Visit>
  void search(const Position& origin, const Enter& enter, const Visit& visit) const {
    descend(0, -(origin - Position{}), std::ldexp(1.0 / Position::units_per_meter, level_), origin, enter, visit);
  }

 private:
  struct Node {
    std::vector<Entry> entries;     ///< Of a leaf.
    std::array<int, 8> children{};  ///< Zero for none.
    std::size_t count = 0;
    double reach = 0.0;
    bool split = false;
  };

  template <class Enter, class Visit>
  void descend(int index, const glm::dvec3& center, double half, const Position& origin, const Enter& enter,
               const Visit& visit) const {
    const Node& node = nodes_[index];
    // Doubles step by up to 3 cm in the outermost cells.
    constexpr double rounding = 0.25;
    if (!enter(center - (half + rounding), center + (half + rounding), node.reach)) return;
    for (const Entry& entry : node.entries) visit(entry, offset(entry.position, origin));
    const int nearest = (center.x < 0.0 ? 1 : 0) | (center.y < 0.0 ? 2 : 0) | (center.z < 0.0 ? 4 : 0);
    for (int k = 0; node.split && k < 8; ++k) {
      const int octant = k ^ nearest;
      if (node.children[octant] == 0) continue;
      const glm::dvec3 side(octant & 1, (octant >> 1) & 1, octant >> 2);
      descend(node.children[octant], center + (side - 0.5) * half, half / 2, origin, enter, visit);
    }
  }

  /// As `to - from`, but it does not throw from one end of space to the other.
  [[nodiscard]] glm::dvec3 offset(const Position& to, const Position& from) const {
    // No entry is past the root, so only from far out can the difference overflow.
    const auto is_far = [](std::int64_t units) { return (units < 0 ? ~units : units) >> 61 != 0; };
    if (level_ <= 61 && !is_far(from.x) && !is_far(from.y) && !is_far(from.z)) return to - from;
    const glm::dvec3 rough = (to - Position{}) - (from - Position{});
    return glm::dot(rough, rough) > 1e28 ? rough : to - from;
  }

  [[nodiscard]] bool holds(const Position& position) const;
  [[nodiscard]] int octant_of(const Position& position, int bit) const;
  void insert(int index, int bit, const Entry& entry);
  void erase(int index, int bit, const Entry& entry);
  /// Takes the entries out of all below a node, and frees those nodes.
  void dissolve(int index, std::vector<Entry>& entries);

  std::vector<Node> nodes_{1};
  std::vector<int> spare_;
  int level_ = 24;  ///< The root reaches 2^level units each way.
};

}  // namespace stillpoint::engine
