#pragma once

#include <optional>
#include <tuple>

#include "ground/query/chord.h"
#include "ground/query/height_tiles.h"

// The traversal of height tiles along a chord. Each node bounds its ground by a slab around a tilted plane. A chord
// that misses the slab skips the node, and any other is clipped to the slab and goes on into a finer tile.
namespace stillpoint::engine {

/// The part of a chord that passes over a node.
struct NodeCrossing {
  const HeightNode& node;
  int level;      ///< The level of the node's tile.
  GridLine line;  ///< In the node's quads.
  /// The chord's height above the node's plane is `gap` plus `gap_rate` for each meter along it.
  double gap;
  double gap_rate;

  NodeCrossing(const HeightNode& crossed, int tile_level, const GridLine& in_quads, const Chord& chord)
      : node(crossed),
        level(tile_level),
        line(in_quads),
        gap(chord.height - node.base - glm::dot(glm::dvec2(node.slope), line.origin)),
        gap_rate(chord.climb - glm::dot(glm::dvec2(node.slope), line.rate)) {}

  /// Shortens a span to the part that is at most `above` the plane. Returns false if there is none.
  bool clip(Range& span, double above) const {
    const double first = gap + gap_rate * span.low;
    const double last = gap + gap_rate * span.high;
    if (std::min(first, last) > above) return false;
    const double crossing = std::max(std::min((above - gap) / gap_rate, span.high), span.low);
    span = {first > above ? crossing : span.low, last > above ? crossing : span.high};
    return true;
  }

  struct Touch {
    double distance;
    glm::dvec2 slope;  ///< The triangle's rise over one quad.
  };
  /// Returns where the chord first comes down to `above` the node's triangles, within a span.
  [[nodiscard]] std::optional<Touch> first_touch(Range span, double above) const {
    std::optional<Touch> touch;
    if (!clip(span, above + node.thickness)) return touch;
    std::ignore = line.cross_squares(span, [&](int i, int j, const Range& part) {
      const float* const corner = &node.residuals[j * HeightNode::side + i];
      const double first = corner[0];
      const double along_i = corner[1];
      const double along_j = corner[HeightNode::side];
      const double last = corner[HeightNode::side + 1];
      const double lowest = gap - above + std::min(gap_rate * part.low, gap_rate * part.high);
      if (lowest > std::max({first, last, along_i, along_j})) return false;

      const glm::dvec2 origin = line.origin - glm::dvec2(i, j);
      const auto meets = [&](bool lower_triangle, double from, double to) {
        const glm::dvec2 slope =
            lower_triangle ? glm::dvec2(along_i - first, last - along_i) : glm::dvec2(last - along_j, along_j - first);
        const double closing = glm::dot(slope, line.rate) - gap_rate;
        const double clearance = gap - above - first - glm::dot(slope, origin) - closing * from;
        if (clearance > 0.0 && clearance > closing * (to - from)) return false;
        touch = {clearance > 0.0 ? from + clearance / closing : from, slope + glm::dvec2(node.slope)};
        return true;
      };
      const double side = origin.x - origin.y;
      const double side_rate = line.rate.x - line.rate.y;
      const bool starts_lower = side + side_rate * part.low >= 0.0;
      if (starts_lower == (side + side_rate * part.high >= 0.0)) return meets(starts_lower, part.low, part.high);
      const double diagonal = std::clamp(-side / side_rate, part.low, part.high);
      return meets(starts_lower, part.low, diagonal) || meets(!starts_lower, diagonal, part.high);
    });
    return touch;
  }
};

/// Walks a chord through the tiles, nearest node first, for a visitor that has these members:
///
/// - `finest_root` is the finest level at which the walk may begin.
/// - `threshold` is passed to `HeightTiles::find`.
/// - `makes_nodes` says what happens at an absent tile. If it is true, the nodes that the chord crosses are computed
///   one by one, and the walk is the same as with the tile. If it is false, the node above the tile is a leaf, and
///   `absent(span)` is called if there is none.
/// - `margin(node, level)` is added to the thickness of a node's slab.
/// - `descent(node, level, distance)` returns by how many levels to descend, 1 or 2, or 0 for a leaf.
/// - `leaf(crossing, span)` is called for each leaf whose slab the chord enters.
///
/// `absent` and `leaf` return true to stop the walk, and `run` returns whether they did.
template <class Visitor>
class TileWalk {
 public:
  TileWalk(HeightTiles& tiles, const Chord& chord, Visitor& visitor)
      : tiles_(tiles), chord_(chord), visitor_(visitor) {}

  bool run() {
    tiles_.release();
    // The chord is no longer than a root tile is wide, so it lies within 2 by 2 of them.
    const int level = std::max(chord_.covering_level(visitor_.finest_root), 0);
    const double side = 1 << level;
    const glm::dvec2 least = glm::min(chord_.line.origin, chord_.line.at(chord_.length)) * side;
    const glm::ivec2 first(glm::clamp(least, 0.0, side - 1.0));
    const GridLine line = chord_.line.zoomed({0.0, 0.0}, side).zoomed(first, 1.0);
    return line.cross_squares({0.0, chord_.length}, [&](int i, int j, const Range& span) {
      const glm::ivec2 index = glm::min(first + glm::ivec2(i, j), (1 << level) - 1);
      const Cell cell{chord_.face, level, index.x, index.y};
      const HeightTile* const tile = tiles_.find(cell, visitor_.threshold);
      if constexpr (!Visitor::makes_nodes) {
        if (tile == nullptr) return visitor_.absent(span);
      }
      return cross(cell, tile, line.zoomed(index - first, HeightTile::nodes_per_side), span);
    });
  }

 private:
  bool cross(const Cell& cell, const HeightTile* tile, const GridLine& line, const Range whole) {
    return line.cross_squares(whole, [&](int i, int j, Range span) {
      const HeightNode& node =
          tile != nullptr ? tile->nodes[j * HeightTile::nodes_per_side + i] : tiles_.make_node(cell, i, j);
      const NodeCrossing crossing(node, cell.level, line.zoomed({i, j}, HeightNode::quads), chord_);
      if (!crossing.clip(span, node.thickness + visitor_.margin(node, cell.level))) return false;
      const int descent = std::min(visitor_.descent(node, cell.level, span.low), Cell::max_level - cell.level);
      if (descent == 0) return visitor_.leaf(crossing, span);

      const int shift = 2 - descent;
      const Cell finer{cell.face, cell.level + descent, (cell.i << descent) + (i >> shift),
                       (cell.j << descent) + (j >> shift)};
      const HeightTile* const finer_tile = tiles_.find(finer, visitor_.threshold);
      if (!Visitor::makes_nodes && finer_tile == nullptr) return visitor_.leaf(crossing, span);
      return cross(finer, finer_tile, descent == 2 ? crossing.line : line.zoomed({i & 2, j & 2}, 2.0), span);
    });
  }

  HeightTiles& tiles_;
  const Chord& chord_;
  Visitor& visitor_;
};

}  // namespace stillpoint::engine
