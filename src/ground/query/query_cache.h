#pragma once

#include <array>
#include <atomic>
#include <list>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "ground/ground.h"

namespace stillpoint::engine {

/// Keeps what queries derive from the ground of a cell, such as height tiles and lists of scatter, within a memory
/// budget. It drops the least recently used entries first. It is thread-safe, and the bodies of a world and all their
/// snapshots share one.
///
/// An entry is immutable, and is a pure function of its key and of the edits and ponds that reach its area. It
/// therefore serves any snapshot that has the same ones there, and dropping it changes no answer.
class QueryCache {
 public:
  static constexpr std::size_t default_budget = std::size_t{256} << 20;

  struct Key {
    std::uint64_t source = 0;  ///< The ground's `source_id`.
    int kind = 0;              ///< Zero for a height tile, and one more than its index for a group of scatter rules.
    Cell cell;

    friend bool operator==(const Key&, const Key&) = default;
  };

  /// Sets the budget in bytes. Entries over a smaller budget are dropped as new entries arrive.
  void set_budget(std::size_t bytes) { budget_ = bytes; }
  [[nodiscard]] std::size_t bytes();

  /// Returns the entry, or null if there is none that is valid for this snapshot.
  std::shared_ptr<const void> find(const Ground& ground, const Key& key);
  /// Stores an entry of this size, which depends on the edits that meet `area`.
  void insert(const Ground& ground, const Key& key, const terrain::Area& area, std::shared_ptr<const void> value,
              std::size_t bytes);

  /// Counts a query that did without an absent entry. Returns true, and starts again, at the `threshold`th such query.
  /// The counts are approximate: they decide only when an entry is worth building.
  bool count_miss(const Key& key, int threshold);

 private:
  struct KeyHash {
    std::size_t operator()(const Key& key) const;
  };
  struct Entry {
    Key key;
    std::shared_ptr<const void> value;
    std::size_t bytes = 0;
    terrain::Area area;
    std::uint64_t edits_hash = 0;  ///< Identifies the edits that meet the area.
    std::uint64_t edits_id = 0;    ///< The last snapshot's edits for which the entry was found to be valid.
  };
  /// Keys are divided among shards with separate locks, so that threads seldom wait for each other.
  struct alignas(64) Shard {
    std::mutex mutex;
    std::list<Entry> entries;  ///< The most recently used is first.
    std::unordered_map<Key, std::list<Entry>::iterator, KeyHash> index;
    std::size_t bytes = 0;
    std::vector<std::uint32_t> misses;  ///< A hash table of counts in the low byte, with part of the hash above it.

    void erase(std::list<Entry>::iterator entry);
  };

  Shard& shard_of(const Key& key) { return shards_[(KeyHash()(key) >> 12) % shards_.size()]; }

  std::atomic<std::size_t> budget_ = default_budget;
  std::array<Shard, 16> shards_;
};

/// One thread's access to one kind of entry during a batch of queries. It remembers the entries that it has used, so
/// most lookups take no lock. It must not outlive the ground.
template <class Value>
class CacheReader {
 public:
  /// `queries` is about how many queries the reader will serve, which sizes its table.
  CacheReader(const Ground& ground, int kind, std::size_t queries)
      : ground_(ground),
        kind_(kind),
        slots_(queries < 16    ? 16
               : queries < 256 ? 128
                               : 1024) {}

  /// Returns a cell's entry. If it is absent, this counts a miss and returns null, until the `threshold`th miss. That
  /// one calls `build()`, which returns a shared pointer to a value with the members `area` and `bytes()`. A threshold
  /// of zero never builds. The result is valid until `release` is called.
  template <class Build>
  const Value* find(const Cell& cell, int threshold, const Build& build) {
    Slot& slot = slots_[(cell.i * 37U + cell.j + cell.level * 411U) & (slots_.size() - 1)];
    if (slot.cell == cell) return slot.value.get();
    return load(slot, cell, threshold, build);
  }

  /// Lets go of the entries that `find` has returned and has since displaced from the table.
  void release() { displaced_.clear(); }

 private:
  struct Slot {
    Cell cell{-1};
    std::shared_ptr<const Value> value;
  };

  template <class Build>
  const Value* load(Slot& slot, const Cell& cell, int threshold, const Build& build) {
    QueryCache& cache = ground_.cache();
    const QueryCache::Key key{ground_.source_id(), kind_, cell};
    auto value = std::static_pointer_cast<const Value>(cache.find(ground_, key));
    if (!value) {
      if (threshold == 0 || (threshold > 1 && !cache.count_miss(key, threshold))) return nullptr;
      try {
        value = build();
      } catch (const Pending&) {
        // The query may not need the part of the cell whose elevation data is missing.
        return nullptr;
      }
      cache.insert(ground_, key, value->area, value, value->bytes());
    }
    if (slot.value) displaced_.push_back(std::move(slot.value));
    slot = {cell, std::move(value)};
    return slot.value.get();
  }

  const Ground& ground_;
  int kind_;
  std::vector<Slot> slots_;
  std::vector<std::shared_ptr<const Value>> displaced_;
};

}  // namespace stillpoint::engine
