#include "ground/lod/quadtree.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace stillpoint::engine {
namespace {

bool coarser_first(const Cell& a, const Cell& b) { return a.level != b.level ? a.level < b.level : a < b; }

}  // namespace

bool Quadtree::update(Refiner& refiner, double morph_step) {
  CellSet wanted;
  const auto collect = [&](const Cell& cell) {
    const bool splits = refiner.wants_split(cell);
    if (splits) mark_wanted(cell, wanted);
    return splits;
  };
  for (int face = 0; face < shape_.faces(); ++face) walk_cells(Cell{face}, collect);
  const bool merged = merge_unwanted(refiner, wanted, morph_step);
  return split_wanted(refiner, wanted, morph_step) && merged;
}

/// Marks a cell to be split, along with the cells that its split forces. A split needs the cell's four neighbors to
/// exist. Two are its siblings, and the parents of the other two must split.
void Quadtree::mark_wanted(const Cell& cell, CellSet& wanted) const {
  if (std::exchange(wanted[cell], true) || cell.level == 0) return;
  mark_wanted(cell.parent(), wanted);
  for (const Edge edge : {cell.i % 2 == 0 ? Edge::left : Edge::right, cell.j % 2 == 0 ? Edge::bottom : Edge::top}) {
    if (const auto neighbor = shape_.neighbor(cell, edge)) mark_wanted(neighbor->parent(), wanted);
  }
}

bool Quadtree::merge_unwanted(Refiner& refiner, const CellSet& wanted, double morph_step) {
  std::vector<Cell> unwanted;
  for (const auto& [cell, morph] : morphs_) {
    if (wanted.find(cell) == nullptr) unwanted.push_back(cell);
  }
  std::ranges::sort(unwanted, coarser_first);
  bool done = true;
  for (auto cell = unwanted.rbegin(); cell != unwanted.rend(); ++cell) {
    double& morph = morphs_[*cell];
    if (can_merge(*cell)) morph -= std::min(morph_step, refiner.max_morph_step(*cell, morph));
    done &= morph <= 0.0;
    if (morph <= 0.0) morphs_.erase(*cell);
  }
  return done;
}

bool Quadtree::split_wanted(Refiner& refiner, const CellSet& wanted, double morph_step) {
  std::vector<Cell> cells;
  for (const auto& [cell, is_wanted] : wanted) {
    if (const double* morph = morphs_.find(cell); morph == nullptr || *morph < 1.0) cells.push_back(cell);
  }
  std::ranges::sort(cells, coarser_first);
  bool done = true;
  for (const Cell& cell : cells) {
    if (!is_split(cell) && !(refiner.children_ready(cell) && can_split(cell) && refiner.may_split(cell))) {
      done = false;
      continue;
    }
    double& morph = morphs_[cell];
    morph = std::min(morph + std::min(morph_step, refiner.max_morph_step(cell, morph)), 1.0);
    done &= morph == 1.0;
  }
  return done;
}

double Quadtree::morph_of(const Cell& cell) const {
  if (cell.level == 0) return 1.0;
  const double* morph = morphs_.find(cell.parent());
  return morph == nullptr ? -1.0 : *morph;
}

bool Quadtree::can_split(const Cell& cell) const {
  return std::ranges::all_of(all_edges,
                             [&](Edge edge) { return morph_of(shape_.neighbor(cell, edge).value_or(cell)) == 1.0; });
}

bool Quadtree::can_merge(const Cell& cell) const {
  for (int quadrant = 0; quadrant < 4; ++quadrant) {
    for (const Edge edge : all_edges) {
      const auto neighbor = shape_.neighbor(cell.child(quadrant), edge);
      if (neighbor && is_split(*neighbor)) return false;
    }
  }
  return true;
}

Cell Quadtree::leaf_over(const Cell& spot) const {
  int level = 0;
  while (is_split(spot.ancestor(level))) ++level;
  return spot.ancestor(level);
}

Stitch Quadtree::stitch(const Cell& leaf) const {
  Stitch stitch{.morph = static_cast<float>(morph_of(leaf))};
  for (const Edge edge : all_edges) {
    const auto other = static_cast<float>(morph_of(shape_.neighbor(leaf, edge).value_or(leaf)));
    if (other < 0.0F) stitch.coarser_edges |= 1 << static_cast<int>(edge);
    stitch.edge_morph[static_cast<int>(edge)] = std::clamp(other, 0.0F, stitch.morph);
  }
  return stitch;
}

}  // namespace stillpoint::engine
