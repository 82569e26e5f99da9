#include "ground/elevation/streamed_pyramid.h"

#include <utility>

namespace stillpoint::engine::elevation {

void TileRequests::request_all(bool all) {
  const std::scoped_lock lock(mutex_);
  all_ = all;
}

void TileRequests::add(const Cell& cell, bool urgent) {
  // Requests past this limit are dropped until a query repeats them.
  constexpr std::size_t max_requests = 4096;
  const std::scoped_lock lock(mutex_);
  if ((urgent || all_) && cells_.size() < max_requests) cells_.insert(cell);
}

std::set<Cell> TileRequests::take() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(cells_, {});
}

Pyramid::TilePointer StreamedPyramid::cached(const Cell& cell) const {
  const auto found = tiles_.find(cell);
  return found == tiles_.end() ? nullptr : found->second;
}

std::optional<Cell> StreamedPyramid::next_toward(const Cell& cell) const {
  if (!roots_[cell.face]) return summary().roots[cell.face] == 0 ? std::nullopt : std::optional(Cell{cell.face});
  const TilePointer tile = find(cell);
  if (!tile || tile->head.cell == cell) return std::nullopt;
  return cell.ancestor(tile->head.cell.level + 1);
}

void StreamedPyramid::add(const Cell& cell, std::string_view bytes) {
  if (cell.level == 0) {
    roots_[cell.face] = checked_tile(bytes, cell, summary().roots[cell.face]);
  } else if (const TilePointer parent = cell.level == 1 ? roots_[cell.face] : cached(cell.parent())) {
    tiles_[cell] = checked_tile(bytes, cell, parent->head.children[cell.quadrant()]);
  }
}

bool StreamedPyramid::keep_only(const std::function<bool(const Cell&)>& kept) {
  return std::erase_if(tiles_, [&](const auto& entry) { return !kept(entry.first); }) > 0;
}

std::vector<Cell> StreamedPyramid::differences(const Pyramid& other) const {
  const auto& streamed = dynamic_cast<const StreamedPyramid&>(other);
  std::vector<Cell> cells;
  for (const auto& [one, another] : {std::pair(this, &streamed), std::pair(&streamed, this)}) {
    for (const auto& [cell, tile] : one->tiles_) {
      if (!another->tiles_.contains(cell)) cells.push_back(cell);
    }
  }
  return cells;
}

}  // namespace stillpoint::engine::elevation
