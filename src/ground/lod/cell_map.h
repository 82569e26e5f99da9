#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "base/space/cell.h"

namespace stillpoint::engine {

/// A hash map keyed by cell. Its entries are in one array, which an open-addressed table with linear probing indexes.
///
/// The worker threads evict the processor's caches between frames, so a frame's time depends on how many pointers it
/// follows, and `std::unordered_map` follows one for each entry. An insertion or an erasure invalidates references to
/// the entries.
template <class Value>
class CellMap {
 public:
  [[nodiscard]] auto begin() const { return entries_.begin(); }
  [[nodiscard]] auto end() const { return entries_.end(); }
  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] bool empty() const { return entries_.empty(); }

  /// Returns null if the cell has no entry.
  [[nodiscard]] const Value* find(const Cell& cell) const {
    const std::uint32_t entry = slots_[slot_of(cell)];
    return entry == vacant ? nullptr : &entries_[entry].second;
  }

  /// Adds a value-initialized entry if the cell has none.
  Value& operator[](const Cell& cell) {
    if (2 * size() >= slots_.size()) rebuild_index(2 * slots_.size());
    std::uint32_t& entry = slots_[slot_of(cell)];
    if (entry == vacant) {
      entry = static_cast<std::uint32_t>(size());
      entries_.emplace_back(cell, Value{});
    }
    return entries_[entry].second;
  }

  /// Removes a cell's entry, which must exist, and moves the last entry into its place.
  void erase(const Cell cell) {
    std::size_t slot = slot_of(cell);
    const std::uint32_t entry = slots_[slot];
    slots_[slot_of(entries_.back().first)] = entry;
    slots_[slot] = vacant;
    std::swap(entries_[entry], entries_.back());
    entries_.pop_back();
    // A search stops at a vacant slot, so the entries that follow the new gap are inserted again.
    while (slot = (slot + 1) & (slots_.size() - 1), slots_[slot] != vacant) {
      const std::uint32_t displaced = std::exchange(slots_[slot], vacant);
      slots_[slot_of(entries_[displaced].first)] = displaced;
    }
  }

 private:
  static constexpr std::uint32_t vacant = UINT32_MAX;

  /// Returns the slot that refers to the cell's entry, or the vacant slot that would. At least half of the slots are
  /// vacant, so the search ends.
  [[nodiscard]] std::size_t slot_of(const Cell& cell) const {
    std::size_t slot = CellHash()(cell) & (slots_.size() - 1);
    while (slots_[slot] != vacant && entries_[slots_[slot]].first != cell) slot = (slot + 1) & (slots_.size() - 1);
    return slot;
  }

  void rebuild_index(std::size_t slots) {
    slots_.assign(slots, vacant);
    for (std::uint32_t entry = 0; entry < size(); ++entry) slots_[slot_of(entries_[entry].first)] = entry;
  }

  std::vector<std::pair<Cell, Value>> entries_;
  std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(64, vacant);  ///< The size is a power of two.
};

/// A set of cells. The values are all true.
using CellSet = CellMap<bool>;

}  // namespace stillpoint::engine
