#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "base/space/position.h"
#include "world/scene/object_id.h"

namespace stillpoint::engine {

/// A loose octree of the bounding spheres in one frame, on integer coordinates. An entry is stored by its center, and
/// each node knows the greatest radius below it. The ground's cube-sphere cells are not used, because objects are also
/// in orbit and between the planets.
class ObjectIndex {
 public:
  struct Entry {
    ObjectId id;
    Position position;
    double reach = 0.0;  ///< The bounding radius, in meters.
    bool fixed = false;
  };

  /// Selects the entries that a search visits.
  enum class Kind : std::uint8_t { any, fixed, movable };

  [[nodiscard]] bool empty() const { return nodes_.front().count == 0; }
  void insert(const Entry& entry);
  /// For these two, `entry` must be in the index, with the position that it has there.
  void erase(const Entry& entry);
  void move(const Entry& entry, const Position& to);

  /// Descends into each node for which `enter(low, high, radius)` is true, and calls `visit(entry, offset)` for the
  /// entries of the leaves. Closer nodes mostly come first. `low` and `high` are the node's corners and `radius` is the
  /// greatest bounding radius in it. Corners and offsets are in meters from `origin`.
  template <class Enter, class Visit>
  void search(const Position& origin, const Enter& enter, const Visit& visit, Kind kind = Kind::any) const {
    const glm::dvec3 center = -(origin - Position{});
    const double half = std::ldexp(1.0 / Position::units_per_meter, level_);
    // Corners are padded for rounding, and because the entries of the smallest nodes are not sorted by position.
    const double padding = 0.01 + 4e-15 * (half + std::abs(center.x) + std::abs(center.y) + std::abs(center.z));
    descend(0, center, half, {origin, padding, kind}, enter, visit);
  }

  /// Calls `visit(entry, offset)` for each entry that overlaps a sphere, until that returns false.
  template <class Visit>
  void for_each_overlapping(const Position& center, double radius, const Visit& visit, Kind kind = Kind::any) const {
    bool goes_on = true;
    const auto enter = [&](const glm::dvec3& low, const glm::dvec3& high, double max_radius) {
      const glm::dvec3 nearest = glm::clamp(glm::dvec3(0.0), low, high);
      return goes_on && glm::dot(nearest, nearest) <= (radius + max_radius) * (radius + max_radius);
    };
    search(
        center, enter,
        [&](const Entry& entry, const glm::dvec3& offset) {
          if (goes_on && glm::dot(offset, offset) <= (radius + entry.reach) * (radius + entry.reach))
            goes_on = visit(entry, offset);
        },
        kind);
  }

 private:
  struct Node {
    std::vector<Entry> entries;     ///< Only a leaf has entries.
    std::array<int, 8> children{};  ///< Indexes into `nodes_`, or zero for no child.
    std::size_t count = 0;
    std::size_t fixed_count = 0;
    double max_radius = 0.0;
    bool split = false;
  };

  struct Search {
    Position origin;
    double padding;
    Kind kind;
  };

  template <class Enter, class Visit>
  void descend(int index, const glm::dvec3& center, double half, const Search& query, const Enter& enter,
               const Visit& visit) const {
    const Node& node = nodes_[index];
    if (query.kind != Kind::any && node.fixed_count == (query.kind == Kind::fixed ? 0 : node.count)) return;
    if (!enter(center - (half + query.padding), center + (half + query.padding), node.max_radius)) return;
    for (const Entry& entry : node.entries) {
      if (query.kind == Kind::any || entry.fixed == (query.kind == Kind::fixed))
        visit(entry, offset(entry.position, query.origin));
    }
    const int nearest = (center.x < 0.0 ? 1 : 0) | (center.y < 0.0 ? 2 : 0) | (center.z < 0.0 ? 4 : 0);
    for (int k = 0; node.split && k < 8; ++k) {
      const int octant = k ^ nearest;
      if (node.children[octant] == 0) continue;
      const glm::dvec3 side(octant & 1, (octant >> 1) & 1, octant >> 2);
      descend(node.children[octant], center + (side - 0.5) * half, half / 2, query, enter, visit);
    }
  }

  /// Returns `to - from`, but does not throw if that overflows: it then subtracts in doubles.
  [[nodiscard]] glm::dvec3 offset(const Position& to, const Position& from) const {
    // Every entry is inside the root, so the difference can overflow only if the root or `from` is very far out.
    if (level_ <= 61 && fits(from, 61)) return to - from;
    const glm::dvec3 rough = (to - Position{}) - (from - Position{});
    return glm::dot(rough, rough) > 1e28 ? rough : to - from;
  }

  /// Returns whether a position is inside a root that extends 2^level units from the origin.
  static bool fits(const Position& position, int level) {
    const auto inside = [level](std::int64_t units) { return (units < 0 ? ~units : units) >> level == 0; };
    return inside(position.x) && inside(position.y) && inside(position.z);
  }

  [[nodiscard]] int octant_of(const Entry& entry, int bit) const;
  void insert(int index, int bit, const Entry& entry);
  void erase(int index, int bit, const Entry& entry);
  /// Moves all entries under a node into `entries`, and frees the node's descendants.
  void collapse(int index, std::vector<Entry>& entries);

  std::vector<Node> nodes_{1};   ///< The first node is the root.
  std::vector<int> free_nodes_;  ///< The indexes of unused nodes.
  int level_ = 24;               ///< The root extends 2^level units of `Position` from the origin, and grows as needed.
};

}  // namespace stillpoint::engine
