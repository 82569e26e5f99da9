#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/space/shape.h"

namespace stillpoint::engine {

/// An octahedron's triangles, split by newest-vertex bisection (James's fractal planet); on a plane, four around its
/// center. Two triangles that share a base are a diamond, and are split and merged together, so the leaves never crack.
///
/// It knows nothing of the ground. It only says how fine each vertex has to be.
class Bintree {
 public:
  static constexpr int none = -1;

  struct Vertex {
    Site site;
    /// Half the level of its finest triangle: one more for each halving of the edges. `none` for a free place.
    std::int8_t grade = none;
    bool listed = false;
  };

  struct Triangle {
    std::array<int, 3> corners{};  ///< Counter-clockwise, from the one that faces the base.
    /// Across the edge that faces each corner: a leaf's are leaves. A split one has only the first, its diamond's half.
    std::array<int, 3> across{none, none, none};
    int parent = none;
    int children = none;       ///< The first of two.
    std::int8_t level = none;  ///< `none` for a free place.

    [[nodiscard]] bool is_leaf() const { return children == none; }
  };

  explicit Bintree(const Shape& shape);

  /// The roots come first.
  [[nodiscard]] const std::vector<Triangle>& triangles() const { return triangles_; }
  [[nodiscard]] const Triangle& operator[](int index) const { return triangles_[index]; }
  [[nodiscard]] const std::vector<Vertex>& vertices() const { return vertices_; }
  [[nodiscard]] int roots() const { return shape_.flat() ? 4 : 8; }
  [[nodiscard]] int leaves() const { return leaves_; }

  /// The least base of a grade's coarser level, in meters.
  [[nodiscard]] double base_length(int grade) const;
  [[nodiscard]] Site between(int first, int second) const;

  /// What must be split before a leaf can be: itself, if its base is its neighbor's too. With it comes the number of
  /// leaves that all of those splits add.
  [[nodiscard]] std::pair<int, int> first_forced(int leaf) const;
  /// Of a leaf that forces nothing, and of its diamond's other half.
  void split(int leaf);
  /// Whether it is split, and its diamond's children are all leaves.
  [[nodiscard]] bool can_merge(int index) const;
  void merge(int index);

  /// The vertices that are new or have another grade, since the last call.
  std::vector<int> take_regraded();

 private:
  int add_vertex(const Site& site);
  void set_grade(int vertex, int grade);
  void regrade(int leaf, int vertex);
  void relink(int neighbor, int from, int to);
  void halve(int leaf, int middle);
  void join(int index);

  Shape shape_;
  std::vector<Triangle> triangles_;
  std::vector<Vertex> vertices_;
  std::vector<int> free_pairs_;
  std::vector<int> free_vertices_;
  std::vector<int> regraded_;
  int leaves_;
};

}  // namespace stillpoint::engine
