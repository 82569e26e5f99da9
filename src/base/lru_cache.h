#pragma once

#include <list>
#include <map>

namespace stillpoint::engine {

/// A map that holds at most `capacity` values, and evicts the least recently used. It is not thread-safe.
template <class Key, class Value>
class LruCache {
 public:
  explicit LruCache(std::size_t capacity) : capacity_(capacity) {}

  /// Returns the key's value and marks it as used. Returns a default-constructed value if the key is absent.
  Value find(const Key& key) {
    const auto found = index_.find(key);
    if (found == index_.end()) return {};
    order_.splice(order_.begin(), order_, found->second);
    return found->second->second;
  }

  /// Does nothing if the key already has a value.
  void add(const Key& key, Value value) {
    if (index_.contains(key)) return;
    if (order_.size() == capacity_) {
      index_.erase(order_.back().first);
      order_.pop_back();
    }
    order_.emplace_front(key, std::move(value));
    index_[key] = order_.begin();
  }

 private:
  using Order = std::list<std::pair<Key, Value>>;

  std::size_t capacity_;
  Order order_;  ///< The most recently used entry is first.
  std::map<Key, typename Order::iterator> index_;
};

}  // namespace stillpoint::engine
