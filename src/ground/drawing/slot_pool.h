#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

namespace stillpoint::engine {

/// Assigns resources to the numbered slots of an atlas. A resource keeps its slot until a frame needs the room, and
/// then the least recently used goes first. The pool does not keep a resource alive.
template <class Resource>
class SlotPool {
 public:
  using Shared = std::shared_ptr<const Resource>;

  /// The number of slots is always a multiple of `page`.
  explicit SlotPool(int page) : page_(page) {}

  struct Placed {
    bool grew = false;  ///< Whether the atlas must be created anew. All of the resources are then in `fresh`.
    std::vector<const Resource*> fresh;  ///< The resources that have just got their slots.
  };
  /// Gives a slot to each of one frame's resources, which may repeat.
  Placed place(std::span<const Shared> wanted) {
    ++frame_;
    std::vector<Shared> missing = mark_used(wanted);
    std::vector<int> unused;
    for (int slot = 0; slot < std::ssize(slots_) && !missing.empty(); ++slot) {
      if (slots_[slot].last_frame != frame_) unused.push_back(slot);
    }
    if (slots_.empty() || missing.size() > unused.size()) {
      const std::size_t needed = slots_.size() - unused.size() + missing.size();
      slots_.assign((needed + needed / 4) / page_ * page_ + page_, {});
      numbers_.clear();
      return {true, place(wanted).fresh};
    }
    std::ranges::stable_sort(unused, {},
                             [&](int slot) { return slots_[slot].owner.expired() ? 0 : slots_[slot].last_frame; });
    Placed placed;
    for (std::size_t k = 0; k < missing.size(); ++k) {
      Slot& slot = slots_[unused[k]];
      if (const auto old = numbers_.find(slot.resource); old != numbers_.end() && old->second == unused[k])
        numbers_.erase(old);
      slot = {missing[k].get(), missing[k], frame_};
      placed.fresh.push_back(slot.resource);
    }
    for (std::size_t k = 0; k < missing.size(); ++k) numbers_[missing[k].get()] = unused[k];
    return placed;
  }

  /// Returns the slot of one of the last frame's resources, or -1 for a resource that has none.
  [[nodiscard]] int slot_of(const Resource* resource) const {
    const auto found = numbers_.find(resource);
    return found == numbers_.end() || slots_[found->second].owner.expired() ? -1 : found->second;
  }
  [[nodiscard]] int pages() const { return static_cast<int>(slots_.size() / page_); }

 private:
  struct Slot {
    const Resource* resource = nullptr;
    std::weak_ptr<const Resource> owner;  ///< Once it has expired, another resource may have the same address.
    std::uint64_t last_frame = 0;
  };

  /// Returns the resources that have no slot, once each.
  std::vector<Shared> mark_used(std::span<const Shared> wanted) {
    std::vector<Shared> missing;
    for (const Shared& resource : wanted) {
      if (const int slot = slot_of(resource.get()); slot >= 0) {
        slots_[slot].last_frame = frame_;
      } else {
        missing.push_back(resource);
      }
    }
    std::ranges::sort(missing);
    missing.erase(std::unique(missing.begin(), missing.end()), missing.end());
    return missing;
  }

  std::size_t page_;
  std::vector<Slot> slots_;
  std::unordered_map<const Resource*, int> numbers_;
  std::uint64_t frame_ = 0;
};

}  // namespace stillpoint::engine
