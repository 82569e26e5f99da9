#pragma once

#include <unordered_map>

#include "base/space/convex.h"
#include "ground/ground.h"

namespace stillpoint::engine {

/// Triangulates the exact ground on demand for collision tests, and caches the result. It is not thread-safe.
///
/// A tile has 4 by 4 quads, and each quad subdivides into a finer tile. Each quad has a bound on its distance from the
/// ground. A search therefore descends only into the quads that might touch its shape, and stops at those that are
/// accurate enough. The results do not depend on what is cached.
class Collider {
 public:
  /// The ground seldom deviates by a whole margin, so a quad counts as accurate once it is at most this many tolerances
  /// wide.
  static constexpr double widths_per_tolerance = 4.0;

  /// Identifies a tile. Each depth has four times as many tiles along a face as the depth before.
  struct Key {
    int face = 0;
    int depth = 0;
    std::int64_t i = 0;
    std::int64_t j = 0;

    friend auto operator<=>(const Key&, const Key&) = default;
  };

  /// The corners are in meters from the body's center, and run counter-clockwise from above.
  struct Quad {
    std::array<glm::dvec3, 4> corners;
    double margin = 0.0;  ///< All of the quad's ground is within this distance of its triangles.
    double width = 0.0;
    Key finer;  ///< The tile that subdivides this quad.

    [[nodiscard]] glm::dvec3 center() const { return (corners[0] + corners[2]) * 0.5; }
    [[nodiscard]] std::array<Triangle, 2> triangles() const {
      return {{{corners[0], corners[1], corners[2]}, {corners[0], corners[2], corners[3]}}};
    }
    [[nodiscard]] bool is_accurate_to(double tolerance) const {
      return margin <= tolerance || width <= widths_per_tolerance * tolerance;
    }
  };

  /// Chooses the size of the root tiles so that the quads that meet `tolerance` are no smaller than necessary.
  Collider(Ground ground, double tolerance);

  [[nodiscard]] const Ground& ground() const { return ground_; }
  /// Switches to another snapshot of the same ground. It drops the tiles that the changes touch, and returns the
  /// changes.
  terrain::EditIndex follow(const Ground& ground);

  /// Returns tiles that cover the ground under the capsule of this radius between two points.
  [[nodiscard]] std::vector<Key> tiles_under(const glm::dvec3& from, const glm::dvec3& to, double radius) const;

  /// Returns a tile's quads, and builds the tile if it is not cached.
  std::array<Quad, 16> quads(const Key& key);

  /// Drops the tiles that have not been used since the last call.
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

  /// Returns the width of a tile in face coordinates.
  [[nodiscard]] double face_width(int depth) const;
  Tile make(const Key& key);

  Ground ground_;
  int roots_;  ///< The number of tiles along a face at depth 0.
  std::unordered_map<Key, Tile, KeyHash> tiles_;
  std::vector<float> readings_;
};

}  // namespace stillpoint::engine
