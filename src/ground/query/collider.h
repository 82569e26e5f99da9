#pragma once

#include <unordered_map>

#include "base/space/convex.h"
#include "ground/ground.h"

namespace stillpoint::engine {

/// The exact ground as triangles, made where something comes near and dropped once nothing does. It serves one thread.
///
/// A tile is four by four quads, and each quad is a finer tile. A quad knows how far the ground strays from it, so a
/// search enters only those that might touch what it is for, and stops at those that are true enough. What it finds
/// does not depend on what was made before.
class Collider {
 public:
  /// A margin is seldom reached, so a quad this many times as wide as a tolerance is as good as one within it.
  static constexpr double widths_per_tolerance = 4.0;

  struct Key {
    int face = 0;
    int depth = 0;
    std::int64_t i = 0;
    std::int64_t j = 0;

    friend auto operator<=>(const Key&, const Key&) = default;
  };

  /// In meters from the body's center, counter-clockwise from above.
  struct Quad {
    std::array<glm::dvec3, 4> corners;
    double margin = 0.0;  ///< All its ground is within this of its triangles.
    double width = 0.0;
    Key finer;

    [[nodiscard]] glm::dvec3 center() const { return (corners[0] + corners[2]) * 0.5; }
    [[nodiscard]] std::array<Triangle, 2> triangles() const {
      return {{{corners[0], corners[1], corners[2]}, {corners[0], corners[2], corners[3]}}};
    }
    [[nodiscard]] bool true_to(double tolerance) const {
      return margin <= tolerance || width <= widths_per_tolerance * tolerance;
    }
  };

  /// Its quads are cut so that those which are true to `tolerance` are no smaller than they need be.
  Collider(Ground ground, double tolerance);

  [[nodiscard]] const Ground& ground() const { return ground_; }
  /// Goes over to the same ground with other edits. Drops the tiles that they touch, and gives the pieces that differ.
  terrain::EditIndex follow(const Ground& ground);

  /// Tiles under all that is within `radius` of the line between two points.
  [[nodiscard]] std::vector<Key> tiles_under(const glm::dvec3& from, const glm::dvec3& to, double radius) const;

  /// Makes the tile if need be.
  std::array<Quad, 16> quads(const Key& key);

  /// Drops the tiles that have not been asked for since the last call.
  void drop_idle();
  [[nodiscard]] std::size_t size() const { return tiles_.size(); }

 private:
  static constexpr int side = 5;
  static constexpr int vertices = side * side;

  struct Tile {
    std::array<glm::dvec3, vertices> points;
    std::array<float, 16> margins;
    terrain::Area area;
    bool used;
  };
  struct KeyHash {
    std::size_t operator()(const Key& key) const;
  };

  /// Of a tile, in face coordinates.
  [[nodiscard]] double face_width(int depth) const;
  Tile make(const Key& key);

  Ground ground_;
  int roots_;  ///< Tiles along a face at depth 0.
  std::unordered_map<Key, Tile, KeyHash> tiles_;
  std::vector<float> readings_;
};

}  // namespace stillpoint::engine
