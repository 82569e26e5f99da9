#pragma once

#include <algorithm>
#include <string>
#include <vector>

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
                    const std::function<void(std::size_t, const std::string&)>& take = {}) const {
    advance(first);
    std::vector<std::string> results;
    for (; first < end; first += results.size()) {
      results.resize(std::min<std::size_t>(32 * pool.threads(), end - first));
      pool.for_each(static_cast<int>(results.size()), [&](int k, int thread) { results[k] = make(first + k, thread); });
      for (std::size_t k = 0; take && k < results.size(); ++k) take(first + k, results[k]);
      advance(results.size());
    }
  }
};

}  // namespace stillpoint::engine::tiles
