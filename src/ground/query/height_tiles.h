#pragma once

#include "ground/query/query_cache.h"

// Height tiles hold exact samples of the ground, with bounds on the ground between them. Rays, sweeps, colliders and
// the ray caster all search the same tiles. docs/architecture.md, "Queries", has the design.
//
// A tile covers a cell with 4 by 4 nodes, and a node has 4 by 4 quads. A node is therefore as large as a tile that is
// two levels finer, and a search that cannot rule a node out goes on to that tile.
namespace stillpoint::engine {

/// The ground over 4 by 4 quads, as a tilted plane and the heights of 5 by 5 samples above it. Each quad is two
/// triangles, which meet along the diagonal from its first corner. The plane and the triangles are flat in face
/// coordinates and height, so they follow the curve of a globe.
struct HeightNode {
  static constexpr int quads = 4;
  static constexpr int side = quads + 1;

  double base = 0.0;       ///< The plane's height at the first sample.
  glm::vec2 slope{0.0F};   ///< The plane's rise over one quad, along i and j.
  float thickness = 0.0F;  ///< No sample is farther above or below the plane than this.
  float margin = 0.0F;     ///< A bound on how far the ground is above or below the triangles.
  /// The same for all but the rarest places. It is several times smaller, because `margin` must allow for the steepest
  /// stone that could lie between any two samples.
  float likely_margin = 0.0F;
  /// An estimate of the ground's greatest distance from the triangles, from how much the samples bend.
  float error = 0.0F;
  std::array<float, std::size_t{side} * side> residuals{};

  [[nodiscard]] double height(int i, int j) const {
    return base + double{slope.x} * i + double{slope.y} * j + residuals[j * side + i];
  }
  /// Returns a range that holds all heights of the triangles.
  [[nodiscard]] Range heights() const;
};

struct HeightTile {
  static constexpr int nodes_per_side = 4;
  static constexpr int quads = nodes_per_side * HeightNode::quads;

  std::array<HeightNode, std::size_t{nodes_per_side} * nodes_per_side> nodes;
  terrain::Area area;

  [[nodiscard]] static std::size_t bytes() { return sizeof(HeightTile); }
};

/// Returns the face coordinates of a tile's sample, which is counted in quads from the tile's first corner.
glm::dvec2 tile_sample(const Cell& tile, int i, int j);

/// One thread's access to the height tiles of a ground, which it must not outlive.
class HeightTiles {
 public:
  HeightTiles(const Ground& ground, std::size_t queries) : ground_(ground), reader_(ground, 0, queries) {}

  [[nodiscard]] const Ground& ground() const { return ground_; }

  /// Returns a tile, which is valid until `release`. An absent tile is built once `threshold` queries have asked for
  /// it, and until then the result is null. A threshold of zero never builds.
  const HeightTile* find(const Cell& cell, int threshold) {
    return reader_.find(cell, threshold, [&] { return build(cell); });
  }
  void release() { reader_.release(); }

  /// Computes one node of a tile by itself, with the same bits as in the whole tile, at about a sixth of the cost. The
  /// result is valid until the next call.
  const HeightNode& make_node(const Cell& tile, int i, int j);
  /// Returns a node from its tile if `find` gives that, and otherwise computes it.
  [[nodiscard]] HeightNode node(const Cell& tile, int i, int j, int threshold);

 private:
  std::shared_ptr<const HeightTile> build(const Cell& cell);
  /// Computes the square of `count` by `count` nodes that begins at `first`, in rows.
  void make_nodes(const Cell& tile, const glm::ivec2& first, int count, HeightNode* nodes);

  const Ground& ground_;
  CacheReader<HeightTile> reader_;
  std::vector<float> readings_;
  HeightNode single_;
};

}  // namespace stillpoint::engine
