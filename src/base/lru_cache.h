#pragma once

#include <list>
#include <map>

namespace stillpoint::engine {

/// The values that were last used, up to a number. It serves one thread at a time.
template <class Key, class Value>
class LruCache {
 public:
  explicit LruCache(std::size_t most) : most_(most) {}

  /// An empty value if it has none for the key.
  Value find(const Key& key) {
    const auto found = places_.find(key);
    if (found == places_.end()) return {};
    order_.splice(order_.begin(), order_, found->second);
    return found->second->second;
  }

  /// Keeps the value, unless the key has one.
  void add(const Key& key, Value value) {
    if (places_.contains(key)) return;
    if (order_.size() == most_) {
      places_.erase(order_.back().first);
      order_.pop_back();
    }
    order_.emplace_front(key, std::move(value));
    places_[key] = order_.begin();
  }

 private:
  using Order = std::list<std::pair<Key, Value>>;

  std::size_t most_;
  Order order_;
  std::map<Key, typename Order::iterator> places_;
};

}  // namespace stillpoint::engine
