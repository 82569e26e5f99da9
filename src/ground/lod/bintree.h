#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/space/shape.h"

namespace stillpoint::engine {

/// A binary triangle tree over a body, refined by newest-vertex bisection (James's fractal planet). The roots are the
/// faces of an octahedron, or four triangles around the center of a plane. Two triangles that share a base form a
/// diamond, and split and merge together, so the leaves never have cracks.
///
/// The tree holds only topology and sites. `BintreeGround` supplies the heights.
class Bintree {
 public:
  static constexpr int none = -1;

  struct Vertex {
    Site site;
    /// The detail level is half the level of the finest triangle here, so it rises by one each time the edges halve. It
    /// is `none` in an unused slot.
    std::int8_t detail = none;
    bool listed = false;  ///< Whether the vertex is in `changed_vertices_`.
  };

  struct Triangle {
    std::array<int, 3> corners{};  ///< The corners run counter-clockwise from the apex, which faces the base.
    /// The neighbors across the edges opposite each corner. A leaf's neighbors are leaves. In a split triangle only the
    /// first is valid, and is the other half of its diamond.
    std::array<int, 3> across{none, none, none};
    int parent = none;
    int children = none;       ///< The index of the first of two consecutive children.
    std::int8_t level = none;  ///< The level is `none` in an unused slot.

    [[nodiscard]] bool is_leaf() const { return children == none; }
  };

  explicit Bintree(const Shape& shape);

  /// The roots come first.
  [[nodiscard]] const std::vector<Triangle>& triangles() const { return triangles_; }
  [[nodiscard]] const Triangle& operator[](int index) const { return triangles_[index]; }
  [[nodiscard]] const std::vector<Vertex>& vertices() const { return vertices_; }
  [[nodiscard]] int roots() const { return shape_.flat() ? 4 : 8; }
  [[nodiscard]] int leaves() const { return leaves_; }

  /// Returns the shortest base, in meters, of the coarser of the two triangle levels that have this detail level.
  [[nodiscard]] double base_length(int detail) const;
  [[nodiscard]] Site between(int first, int second) const;

  /// Returns the first triangle that must split before `leaf` can, which is `leaf` itself if it shares its base with
  /// its neighbor. The second value is the number of leaves that the whole chain of splits adds.
  [[nodiscard]] std::pair<int, int> first_forced(int leaf) const;
  /// Splits a leaf and the other half of its diamond. The leaf must not force any other split.
  void split(int leaf);
  /// Returns whether the triangle is split, and all the children of its diamond are leaves.
  [[nodiscard]] bool can_merge(int index) const;
  void merge(int index);

  /// Returns the vertices that were added, or whose detail level changed, since the last call.
  std::vector<int> take_changed_vertices();

 private:
  int add_vertex(const Site& site);
  void set_detail(int vertex, int detail);
  void update_detail(int leaf, int vertex);
  void relink(int neighbor, int from, int to);
  void halve(int leaf, int middle);
  void join(int index);

  Shape shape_;
  std::vector<Triangle> triangles_;
  std::vector<Vertex> vertices_;
  std::vector<int> free_pairs_;
  std::vector<int> free_vertices_;
  std::vector<int> changed_vertices_;
  int leaves_;
};

}  // namespace stillpoint::engine
