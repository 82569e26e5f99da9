#pragma once

#include <bit>
#include <cstdint>
#include <memory>

#include <tsl/robin_map.h>

namespace stillpoint::engine::render {

/// Caches GPU resources that are made from immutable, shared sources such as meshes. A resource is evicted when the
/// cache is the last owner of its source, or when it has been idle for too long.
template <class Resource>
class ResourceCache {
 public:
  /// Returns the resource for `source`, and calls `make()` to create it if it is not cached.
  template <class Source, class Make>
  Resource& get(const std::shared_ptr<Source>& source, const Make& make) {
    auto found = entries_.find(source.get());
    if (found == entries_.end())
      found = entries_.emplace(source.get(), Entry{source, std::make_unique<Resource>(make())}).first;
    found.value().frame = frame_;
    return *found->second.resource;
  }

  /// Ends a frame. It evicts each resource that has been idle for `idle_limit` frames or whose source has no other
  /// owner, and passes it to `retire`.
  template <class Retire>
  void evict(std::uint64_t idle_limit, const Retire& retire) {
    for (auto entry = entries_.begin(); entry != entries_.end();) {
      // Reading a use count is likely to miss the CPU cache, so it is checked only at doubling intervals.
      const std::uint64_t idle = frame_ - entry->second.frame;
      if (idle < idle_limit && (!std::has_single_bit(idle) || entry->second.source.use_count() > 1)) {
        ++entry;
        continue;
      }
      retire(std::move(*entry->second.resource));
      entry = entries_.erase(entry);
    }
    ++frame_;
  }
  void evict(std::uint64_t idle_limit) {
    evict(idle_limit, [](const Resource& /*resource*/) {});
  }

  [[nodiscard]] std::size_t size() const { return entries_.size(); }

 private:
  struct Entry {
    std::shared_ptr<const void> source;
    std::unique_ptr<Resource> resource;
    std::uint64_t frame = 0;
  };
  /// A multiplicative hash, because aligned addresses all have the same low bits.
  struct Hash {
    std::size_t operator()(const void* source) const {
      return (std::bit_cast<std::uintptr_t>(source) * 0x9e3779b97f4a7c15) >> 32;
    }
  };

  tsl::robin_map<const void*, Entry, Hash> entries_;
  std::uint64_t frame_ = 0;
};

/// Returns how many frames an unused resource is kept. In real time, the eye may soon turn back to it.
inline std::uint64_t idle_limit(bool realtime) { return realtime ? 120 : 1; }

}  // namespace stillpoint::engine::render
