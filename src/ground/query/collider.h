#pragma once

#include <unordered_map>

#include "base/space/convex.h"
#include "ground/query/height_tiles.h"

namespace stillpoint::engine {

/// Turns the nodes of the height tiles into triangles in the body's frame, for sweeps and contacts. It is not
/// thread-safe.
///
/// Each quad has a bound on its distance from the ground, and subdivides into a finer node. A search therefore descends
/// only into the quads that might touch its shape, and stops at those that are accurate enough. The results do not
/// depend on what is cached.
class Collider {
 public:
  /// The ground seldom deviates by a whole margin, so a quad counts as accurate once it is at most this many tolerances
  /// wide.
  static constexpr double widths_per_tolerance = 5.0;

  /// Identifies a node by the level of its tile, and by its index among all the nodes of that level on its face.
  struct Key {
    int face = 0;
    int level = 0;
    std::int64_t i = 0;
    std::int64_t j = 0;

    friend auto operator<=>(const Key&, const Key&) = default;
  };

  /// The corners are in meters from the body's center, and run counter-clockwise from above.
  struct Quad {
    std::array<glm::dvec3, 4> corners;
    double margin = 0.0;  ///< All of the quad's ground is within this distance of its triangles.
    double width = 0.0;   ///< It is zero if there is no finer node.
    Key finer;            ///< The node that subdivides this quad.

    [[nodiscard]] glm::dvec3 center() const { return (corners[0] + corners[2]) * 0.5; }
    [[nodiscard]] std::array<Triangle, 2> triangles() const {
      return {{{corners[0], corners[1], corners[2]}, {corners[0], corners[2], corners[3]}}};
    }
    [[nodiscard]] bool is_accurate_to(double tolerance) const {
      return margin <= tolerance || width <= widths_per_tolerance * tolerance;
    }
  };

  struct Node {
    Key key;
    std::array<glm::dvec3, std::size_t{HeightNode::side} * HeightNode::side> points;
    double margin;  ///< This and `width` are those of each quad.
    /// Twice `HeightNode::likely_margin`, because a large shape touches the highest of many stones. It is at most
    /// `margin`.
    double likely_margin;
    double error;  ///< An estimate of the ground's greatest distance from the triangles.
    double width;
    terrain::Area area;
    bool used;

    [[nodiscard]] Quad quad(int i, int j) const {
      const glm::dvec3* corner = &points[j * HeightNode::side + i];
      return {{corner[0], corner[1], corner[HeightNode::side + 1], corner[HeightNode::side]},
              margin,
              width,
              {key.face, key.level + 2, 4 * key.i + i, 4 * key.j + j}};
    }
  };

  /// `threshold` is as for `HeightTiles::find`. By default the collider builds no tiles, and keeps its own nodes until
  /// `drop_idle`, which suits the physics. With a threshold, it keeps none.
  explicit Collider(Ground ground, int threshold = 0);

  [[nodiscard]] const Ground& ground() const { return *ground_; }
  /// Switches to another snapshot of the same ground. It drops the nodes that the changes touch, and returns the
  /// changes.
  terrain::EditIndex follow(const Ground& ground);

  /// Returns nodes that cover the ground under the capsule of this radius between two points. A search descends by two
  /// levels at a time, so their level is the one that leads to the largest quads that meet `tolerance`.
  [[nodiscard]] std::vector<Key> nodes_under(const glm::dvec3& from, const glm::dvec3& to, double radius,
                                             double tolerance) const;

  /// Returns a node, which is valid until the next call.
  const Node& node(const Key& key);

  /// Drops the nodes that have not been used since the last call.
  void drop_idle();
  [[nodiscard]] std::size_t size() const { return nodes_.size(); }

 private:
  struct KeyHash {
    std::size_t operator()(const Key& key) const;
  };

  void make(const Key& key, Node& node);

  // These are pointers so that a collider can be moved, although the tiles refer to the ground.
  std::unique_ptr<const Ground> ground_;
  std::unique_ptr<HeightTiles> tiles_;
  int threshold_;
  std::unordered_map<Key, Node, KeyHash> nodes_;
  Node last_{};
};

}  // namespace stillpoint::engine
