#include "ground/lod/cell_bounds.h"

namespace stillpoint::engine {

Box likely_box(HeightTiles& tiles, const Cell& cell, double padding) {
  const Shape& shape = tiles.ground().shape();
  Range heights = tiles.ground().height_bounds();
  if (cell.level >= 2) {
    const HeightNode node = tiles.node(cell.ancestor(cell.level - 2), cell.i % 4, cell.j % 4, 3);
    heights = heights.clipped_to(node.heights().widened(1.5 * node.likely_margin));
  }
  Box box = Box::around(shape, cell, heights);
  box.half_size += padding;
  return box;
}

}  // namespace stillpoint::engine
