#pragma once

#include "base/space/shape.h"
#include "ground/lod/cell_map.h"
#include "ground/lod/stitch.h"

namespace stillpoint::engine {

/// What a quadtree asks about its cells.
class Refiner {
 public:
  virtual ~Refiner() = default;

  /// Asked of the roots, and of the children of every cell that says yes.
  virtual bool wants_split(const Cell& cell) = 0;
  /// Whether the cell's children could be drawn. Asked of every cell that is to split, parents first.
  virtual bool children_ready(const Cell& cell) = 0;
  /// Asked last, of a cell that can split now. One that may not will be asked again in the next frame.
  virtual bool may_split(const Cell& /*cell*/) { return true; }
  /// The most that the morph of a cell's children may move by in this frame, from where it is.
  virtual double max_morph_step(const Cell& /*cell*/, double /*morph*/) { return 1.0; }
};

/// Which cells of a body are split, and how far their children have morphed in.
///
/// Leaves cover the body once, and those that share an edge differ by one level at most, across faces too. A cell
/// splits only when it and its four neighbors have finished morphing, so an edge never has two morphs to follow.
class Quadtree {
 public:
  explicit Quadtree(const Shape& shape) : shape_(shape) {}

  /// Splits and merges toward what the refiner wants, and moves each morph by `morph_step` at most. A step of 1 or more
  /// goes at once as far as the ready cells allow. Says whether the tree is now as wanted.
  bool update(Refiner& refiner, double morph_step);

  [[nodiscard]] bool is_split(const Cell& cell) const { return morphs_.find(cell) != nullptr; }
  /// The leaf that holds a cell of the finest level.
  [[nodiscard]] Cell leaf_over(const Cell& spot) const;
  [[nodiscard]] Stitch stitch(const Cell& leaf) const;

  /// Calls `visit(cell)` for every cell, parents first.
  template <class Visit>
  void for_each_cell(const Visit& visit) const {
    for (int face = 0; face < shape_.faces(); ++face) descend(Cell{face}, visit);
  }

 private:
  template <class Visit>
  void descend(const Cell& cell, const Visit& visit) const {
    visit(cell);
    if (!is_split(cell)) return;
    for (int quadrant = 0; quadrant < 4; ++quadrant) descend(cell.child(quadrant), visit);
  }

  void ask(Refiner& refiner, const Cell& cell, CellSet& wanted) const;
  void want(const Cell& cell, CellSet& wanted) const;
  bool merge_unwanted(Refiner& refiner, const CellSet& wanted, double morph_step);
  bool split_wanted(Refiner& refiner, const CellSet& wanted, double morph_step);
  /// Negative for a cell that is not in the tree.
  [[nodiscard]] double morph_of(const Cell& cell) const;
  [[nodiscard]] bool can_split(const Cell& cell) const;
  [[nodiscard]] bool can_merge(const Cell& cell) const;

  Shape shape_;
  CellMap<double> morphs_;  ///< Of each split cell's children.
};

}  // namespace stillpoint::engine
