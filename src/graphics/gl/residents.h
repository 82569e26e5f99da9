#pragma once

#include <bit>
#include <cstdint>
#include <memory>

#include <tsl/robin_map.h>

namespace stillpoint::engine::render {

/// OpenGL's copies of things that never change. A copy goes once nothing else holds its source, or after lying idle.
template <class Copy>
class Residents {
 public:
  /// `make()` gives the copy, if there is none yet.
  template <class Source, class Make>
  Copy& of(const std::shared_ptr<Source>& source, const Make& make) {
    auto found = entries_.find(source.get());
    if (found == entries_.end())
      found = entries_.emplace(source.get(), Entry{source, std::make_unique<Copy>(make())}).first;
    found.value().frame = frame_;
    return *found->second.copy;
  }

  /// Ends a frame. Gives `retire` each copy that goes: its source has, or `patience` frames did not use it.
  template <class Retire>
  void sweep(std::uint64_t patience, const Retire& retire) {
    for (auto entry = entries_.begin(); entry != entries_.end();) {
      // Sources are scattered over memory, so each is looked at ever more rarely.
      const std::uint64_t idle = frame_ - entry->second.frame;
      if (idle < patience && (!std::has_single_bit(idle) || entry->second.source.use_count() > 1)) {
        ++entry;
        continue;
      }
      retire(std::move(*entry->second.copy));
      entry = entries_.erase(entry);
    }
    ++frame_;
  }
  void sweep(std::uint64_t patience) {
    sweep(patience, [](const Copy& /*copy*/) {});
  }

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  void clear() { entries_.clear(); }

 private:
  struct Entry {
    std::shared_ptr<const void> source;
    std::unique_ptr<Copy> copy;
    std::uint64_t frame = 0;
  };
  /// The low bits of addresses are all alike.
  struct Hash {
    std::size_t operator()(const void* source) const {
      return (std::bit_cast<std::uintptr_t>(source) * 0x9e3779b97f4a7c15) >> 32;
    }
  };

  tsl::robin_map<const void*, Entry, Hash> entries_;
  std::uint64_t frame_ = 0;
};

/// A moving eye may turn back to what it saw this many frames ago.
inline std::uint64_t patience(bool moving) { return moving ? 120 : 1; }

}  // namespace stillpoint::engine::render
