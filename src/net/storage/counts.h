#pragma once

#include <map>

namespace stillpoint::engine::store {

/// Adds `step` to a key's count. A key whose count reaches zero leaves the map.
template <class Key>
void add_to_count(std::map<Key, int>& counts, const Key& key, int step) {
  const int count = counts[key] += step;
  if (count == 0) counts.erase(key);
}

}  // namespace stillpoint::engine::store
