#include "ground/query/query_cache.h"

#include "base/random.h"
#include "ground/layers/program.h"
#include "ground/water/ponds.h"

namespace stillpoint::engine {
namespace {

/// An estimate of what the list, the index and the allocator add to an entry, in bytes.
constexpr std::size_t entry_overhead = 320;
constexpr std::size_t miss_counts_per_shard = 4096;
/// An entry that more pieces of edits meet than this serves only snapshots with the same edits everywhere.
constexpr std::size_t max_hashed_pieces = 64;

std::uint64_t hash_edits_in(const Ground& ground, const terrain::Area& area, const QueryCache::Key& key) {
  std::vector<const terrain::Piece*> pieces;
  Hasher hasher;
  hasher.add_bits(ground.brushes().version(area));
  for (const terrain::EditIndex* index : {&ground.edits(), &ground.clearings()}) {
    if (index == &ground.clearings() && key.kind == 0) continue;
    if (!index->find(area, pieces, max_hashed_pieces)) return ground.edits_id();
    for (const terrain::Piece* piece : pieces) {
      hasher.add_bits(piece->edit->id).add_bits(piece->index);
      // No plant stands in a pond, whose level depends on edits outside the area too.
      if (key.kind != 0 && index == &ground.edits() && ground.program().drainage && is_pad(*piece))
        hasher.add_number(ground.ponds().level_of(ground, piece->edit));
    }
  }
  return hasher.value();
}

}  // namespace

std::size_t QueryCache::KeyHash::operator()(const Key& key) const {
  return static_cast<std::size_t>(Hasher().add_bits(CellHash()(key.cell) + (key.source << 8) + key.kind).value());
}

void QueryCache::Shard::erase(std::list<Entry>::iterator entry) {
  bytes -= entry->bytes;
  index.erase(entry->key);
  entries.erase(entry);
}

std::size_t QueryCache::bytes() {
  std::size_t total = 0;
  for (Shard& shard : shards_) {
    const std::scoped_lock lock(shard.mutex);
    total += shard.bytes;
  }
  return total;
}

std::shared_ptr<const void> QueryCache::find(const Ground& ground, const Key& key) {
  Shard& shard = shard_of(key);
  const std::scoped_lock lock(shard.mutex);
  const auto found = shard.index.find(key);
  if (found == shard.index.end()) return nullptr;
  Entry& entry = *found->second;
  if (entry.edits_id != ground.edits_id()) {
    if (entry.edits_hash != hash_edits_in(ground, entry.area, key)) return nullptr;
    entry.edits_id = ground.edits_id();
  }
  shard.entries.splice(shard.entries.begin(), shard.entries, found->second);
  return entry.value;
}

void QueryCache::insert(const Ground& ground, const Key& key, const terrain::Area& area,
                        std::shared_ptr<const void> value, std::size_t bytes) {
  Entry entry{key, std::move(value), bytes + entry_overhead, area, hash_edits_in(ground, area, key), ground.edits_id()};
  Shard& shard = shard_of(key);
  const std::scoped_lock lock(shard.mutex);
  if (const auto old = shard.index.find(key); old != shard.index.end()) shard.erase(old->second);
  shard.bytes += entry.bytes;
  shard.entries.push_front(std::move(entry));
  shard.index.emplace(key, shard.entries.begin());
  while (shard.bytes > budget_ / shards_.size()) shard.erase(std::prev(shard.entries.end()));
}

bool QueryCache::count_miss(const Key& key, int threshold) {
  const auto hash = static_cast<std::uint32_t>(KeyHash()(key));
  Shard& shard = shard_of(key);
  const std::scoped_lock lock(shard.mutex);
  shard.misses.resize(miss_counts_per_shard);
  std::uint32_t& slot = shard.misses[hash % miss_counts_per_shard];
  const std::uint32_t tag = hash & ~0xffU;
  const int count = (slot & ~0xffU) == tag ? static_cast<int>(slot & 0xffU) + 1 : 1;
  slot = count < threshold ? tag + count : 0;
  return count >= threshold;
}

}  // namespace stillpoint::engine
