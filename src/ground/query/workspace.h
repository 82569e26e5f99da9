#pragma once

#include <atomic>
#include <memory>

#include "ground/drainage/valleys.h"
#include "ground/layers/segment_bounds.h"
#include "ground/layers/tier.h"
#include "ground/query/sampler.h"

namespace stillpoint::engine::terrain {

/// A sampler's working memory. It is reused because clearing its hundreds of kilobytes takes longer than a height does.
struct Workspace {
  Block block{};
  SegmentBounds segment_bounds;
  std::array<Tier, tier_count - 1> tiers;
  std::vector<double> along;
  Grid grid;
  std::optional<drainage::Valleys> valleys;
};

/// The workspaces of a ground that no sampler is using. It is thread-safe and lock-free. `take` allocates a workspace
/// if the pool is empty, and `give_back` frees one if the pool is full.
class WorkspacePool {
 public:
  ~WorkspacePool();

  std::unique_ptr<Workspace> take();
  void give_back(std::unique_ptr<Workspace> workspace);

 private:
  struct alignas(64) Slot {
    std::atomic<Workspace*> spare = nullptr;
  };

  /// Returns the slot that is `step` past the calling thread's own. A thread starts at its own slot, so that it gets
  /// back the memory that its core has cached.
  Slot& slot(std::size_t step);

  std::array<Slot, 64> slots_;
};

}  // namespace stillpoint::engine::terrain
