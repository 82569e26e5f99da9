#pragma once

#include <atomic>
#include <memory>

#include "ground/layers/segment_bounds.h"
#include "ground/layers/tier.h"
#include "ground/query/sampler.h"

namespace stillpoint::engine::terrain {

/// A sampler's memory: some hundreds of kilobytes, which take longer to clear than a height takes to find.
struct Workspace {
  Block block{};
  SegmentBounds stretches;
  std::array<Tier, tier_count - 1> tiers;
  std::vector<double> along;
  Grid grid;
};

/// Those of a ground that no sampler has at the moment. Any thread takes and returns them without a lock.
class Workspaces {
 public:
  Workspaces() = default;
  ~Workspaces();
  Workspaces(const Workspaces&) = delete;
  Workspaces& operator=(const Workspaces&) = delete;

  std::unique_ptr<Workspace> take();
  void give_back(std::unique_ptr<Workspace> workspace);

 private:
  struct alignas(64) Slot {
    std::atomic<Workspace*> spare = nullptr;
  };

  /// A thread starts at its own, so that it gets back the memory that its core has cached.
  Slot& slot(std::size_t step);

  std::array<Slot, 64> slots_;
};

}  // namespace stillpoint::engine::terrain
