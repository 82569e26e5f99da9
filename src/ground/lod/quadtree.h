#pragma once

#include "base/space/shape.h"
#include "ground/lod/cell_map.h"
#include "ground/lod/stitch.h"

namespace stillpoint::engine {

/// The policy that decides which cells of a `Quadtree` split, and how fast they morph.
class Refiner {
 public:
  virtual ~Refiner() = default;

  /// The tree calls this for the roots, and for the children of every cell for which it returns true.
  virtual bool wants_split(const Cell& cell) = 0;
  /// Returns whether the cell's children could be drawn. It is called for every cell that should split, parents first.
  virtual bool children_ready(const Cell& cell) = 0;
  /// The tree calls this last, for a cell that can split now. If it returns false, the next frame tries again.
  virtual bool may_split(const Cell& /*cell*/) { return true; }
  /// Returns the most that the morph of a cell's children may change in this frame, from its current value.
  virtual double max_morph_step(const Cell& /*cell*/, double /*morph*/) { return 1.0; }
};

/// A restricted quadtree over a body. It records which cells are split, and how far their children have morphed in.
///
/// The leaves cover the body exactly once, and leaves that share an edge differ by at most one level, even across
/// faces. A cell splits only when it and its four neighbors have finished morphing, so an edge never follows two morphs
/// at once.
class Quadtree {
 public:
  explicit Quadtree(const Shape& shape) : shape_(shape) {}

  /// Splits and merges toward the tree that the refiner wants, and advances each morph by at most `morph_step`. A step
  /// of 1 or more goes at once as far as the ready cells allow. Returns whether the tree is now the wanted one.
  bool update(Refiner& refiner, double morph_step);

  [[nodiscard]] bool is_split(const Cell& cell) const { return morphs_.find(cell) != nullptr; }
  /// Returns the leaf that contains a cell of the finest level.
  [[nodiscard]] Cell leaf_over(const Cell& spot) const;
  [[nodiscard]] Stitch stitch(const Cell& leaf) const;

  /// Calls `visit(cell)` for every cell, parents first.
  template <class Visit>
  void for_each_cell(const Visit& visit) const {
    const auto descend = [&](const Cell& cell) {
      visit(cell);
      return is_split(cell);
    };
    for (int face = 0; face < shape_.faces(); ++face) walk_cells(Cell{face}, descend);
  }

 private:
  void mark_wanted(const Cell& cell, CellSet& wanted) const;
  bool merge_unwanted(Refiner& refiner, const CellSet& wanted, double morph_step);
  bool split_wanted(Refiner& refiner, const CellSet& wanted, double morph_step);
  /// Returns how far a cell has morphed in, from 0 to 1, or a negative number if the cell is not in the tree.
  [[nodiscard]] double morph_of(const Cell& cell) const;
  [[nodiscard]] bool can_split(const Cell& cell) const;
  [[nodiscard]] bool can_merge(const Cell& cell) const;

  Shape shape_;
  CellMap<double> morphs_;  ///< Maps each split cell to the morph of its children.
};

}  // namespace stillpoint::engine
