#pragma once

#include <string>

#include "base/thread_pool.h"

namespace stillpoint::engine::tiles {

/// The threads of a long job, and the callbacks that report its progress.
struct WorkerPool {
  ThreadPool& pool;
  /// This is called when a stage begins, with the stage's name and its number of steps.
  std::function<void(const std::string&, std::size_t)> start = [](const std::string&, std::size_t) {};
  /// This is called with the number of steps that have finished since the last call.
  std::function<void(std::size_t)> advance = [](std::size_t) {};

  /// Calls `make(index, thread)` on the pool for each index from `first` up to `end`. Each result is passed to `take`
  /// on the calling thread, in order of index. The work is done in batches, so that few results are in memory at once.
  void map_in_order(std::size_t first, std::size_t end, const std::function<std::string(std::size_t, int)>& make,
                    const std::function<void(std::size_t, const std::string&)>& take = {}) const;
};

}  // namespace stillpoint::engine::tiles
