#pragma once

#include "ground/drainage/network.h"

// The finer levels of a drainage network. A node depends only on one or three nodes of the level above, so any node can
// be computed alone, from about seven ancestors on each level.
namespace stillpoint::engine::drainage {

/// Returns how far the ground can be below its nodes, given the greatest depth of their lakes.
inline float deepest_cut(float lake_depth) { return 20.0F + std::max(lake_depth, 60.0F); }

/// Returns the flow from one cell of a level.
inline Flow runoff(const Level& level, float rain) {
  return {level.cell_area, level.cell_area * rain * (1.0F / seconds_per_year)};
}

/// Returns the distance from a river to the edge of its flood plain, given the square root of its catchment.
inline float flood_plain_of(float root_of_area, float relief) {
  const float flatness = 1.0F - 0.6F * relief;
  return 0.022F * root_of_area * flatness * flatness;
}

/// Computes the nodes of a network for one thread, and remembers recent ones. No result depends on what it remembers.
class NodeCache {
 public:
  /// The network must outlive the cache.
  explicit NodeCache(const Network& network);

  /// Returns a node, with its directions in the address's chart. The result is valid until a call for a finer level,
  /// or for a node of the same level that is more than a few steps away.
  const Node& at(int level, const Address& address) {
    const Table& table = tables_[level];
    Entry& entry = entries_[table.first + ((address.at.a + 91 * address.at.b + 407 * address.face) & table.mask)];
    if (entry.at != address.at || entry.face != address.face) load(level, address, entry);
    return entry.node;
  }

 private:
  /// An entry fills one cache line.
  struct alignas(64) Entry {
    Hex at;
    [[no_unique_address]] Node node;
    std::int8_t face = -1;
  };
  struct Table {
    int first = 0;
    int mask = 0;
  };

  void load(int level, const Address& address, Entry& entry);

  const Network& network_;
  std::vector<Table> tables_;
  std::vector<Entry> entries_;
};

}  // namespace stillpoint::engine::drainage
