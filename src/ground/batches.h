#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

namespace stillpoint::engine {

/// Returns the indices from 0 to `count` - 1.
inline std::vector<int> all_indices(std::size_t count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

/// Returns the index of `count` consecutive slots, from the free list if it has any, and otherwise by growing the
/// vector.
template <class T>
int allocate_slots(std::vector<T>& all, std::vector<int>& free, int count) {
  if (free.empty()) {
    all.resize(all.size() + count);
    return static_cast<int>(all.size()) - count;
  }
  const int place = free.back();
  free.pop_back();
  return place;
}

/// Groups items by `key_of(item)`, such as the number of octaves that they need, and calls `work(key, batch)` for each
/// group. A large group is split into batches that fill the vector lanes but still fit in the cache.
template <class Key, class Work>
void for_each_batch(std::vector<int> items, const Key& key_of, const Work& work) {
  constexpr std::size_t longest = 1024;
  std::vector<std::pair<int, int>> keyed;
  keyed.reserve(items.size());
  for (const int item : items) keyed.emplace_back(key_of(item), item);
  std::sort(keyed.begin(), keyed.end());
  for (std::size_t start = 0, end = 0; start < items.size(); start = end) {
    for (; end < items.size() && end < start + longest && keyed[end].first == keyed[start].first; ++end)
      items[end] = keyed[end].second;
    work(keyed[start].first, std::span<const int>(items).subspan(start, end - start));
  }
}

}  // namespace stillpoint::engine
