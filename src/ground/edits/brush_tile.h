#pragma once

#include "ground/edits/stroke.h"

namespace stillpoint::engine::terrain {

/// Bounds on what strokes add to the ground, in meters. They hold where no stroke reaches, too.
struct OffsetBounds {
  Range offsets;
  double slope = 0.0;
  double bend = 0.0;  ///< The largest second derivative.
  /// About the radii of the smallest and the largest brush that have changed the height.
  Range radii = Range::none();

  /// Accounts for other strokes on the same ground.
  void add(const OffsetBounds& other) {
    offsets = {offsets.low + other.offsets.low, offsets.high + other.offsets.high};
    slope += other.slope;
    bend += other.bend;
    radii.include(other.radii);
  }
  /// Accounts for other ground beside this.
  void include(const OffsetBounds& other) {
    offsets.include(other.offsets);
    slope = std::max(slope, other.slope);
    bend = std::max(bend, other.bend);
    radii.include(other.radii);
  }
  [[nodiscard]] double magnitude() const { return std::max(-offsets.low, offsets.high); }
};

/// The sum of all strokes of one lattice in a square of its cells. It has the nodes of those cells and one more all
/// around, so a lookup needs no other tile.
struct BrushTile {
  static constexpr int cell_bits = 5;
  static constexpr int cells = 1 << cell_bits;
  static constexpr int side = cells + 2;
  static constexpr std::size_t node_count = std::size_t{side} * side;

  /// The offsets of the strokes that come after one pad or road, and before any later one that reaches them. Unsigned
  /// sums wrap around, so they may pass any limit while a client has only some of the strokes.
  struct Offsets {
    std::uint64_t after = 0;  ///< The sequence number of that pad or road, or zero.
    std::array<std::uint32_t, node_count> nodes{};
    OffsetBounds bounds;
  };
  /// The latest stroke that has given a node a material or a color. The sequence number is zero if none has.
  template <class Value>
  struct Painted {
    std::uint64_t sequence = 0;
    Value value{};

    friend bool operator==(const Painted&, const Painted&) = default;
  };
  struct Paint {
    std::array<Painted<SurfaceType>, node_count> surfaces;
    std::array<Painted<glm::vec<3, std::uint8_t>>, node_count> colors;
  };

  /// Adds a stroke's offsets to those that come `after` a pad, or subtracts them if `sign` is -1.
  void add_offsets(const StrokeNodes& stroke, std::uint64_t after, int sign);
  /// Paints the nodes that no later stroke has painted.
  void add_paint(const StrokeNodes& nodes, const Grading& stroke);
  /// Takes one stroke's paint off. The caller must then add the earlier strokes again.
  void remove_paint(std::uint64_t sequence);

  /// Returns the index of the first of the three by three nodes around a point of the face's plane, and where the point
  /// is in its cell. It returns nothing for a point outside the tile.
  [[nodiscard]] std::optional<std::pair<int, glm::dvec2>> locate(const glm::dvec2& point) const {
    const glm::dvec2 at = point * cells_per_meter - corner;
    if (!(at.x >= 0.0 && at.x < cells && at.y >= 0.0 && at.y < cells)) return std::nullopt;
    const glm::ivec2 cell(at);
    return std::pair(cell.y * side + cell.x, at - glm::dvec2(cell));
  }

  int face = 0;
  int level = 0;
  double cells_per_meter = 1.0;
  glm::dvec2 corner{0.0};                                 ///< The lattice's index of the tile's first cell.
  std::vector<std::shared_ptr<const Offsets>> offsets{};  ///< In the order of `after`. None of them is all zero.
  std::shared_ptr<const Paint> paint{};                   ///< It is null if no node is painted.
};

/// Returns a stroke that covers the nodes where two versions of a tile differ, or null if they do not. Either may be
/// null. The stroke's `amount` is a bound on the change in height.
std::shared_ptr<const Edit> tile_difference(const Shape& shape, const BrushTile* first, const BrushTile* second);

}  // namespace stillpoint::engine::terrain
