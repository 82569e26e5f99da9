#pragma once

#include <string>

#include "base/thread_pool.h"

namespace stillpoint::engine::tiles {

/// The threads of a long job, and whoever hears how far it is.
struct WorkerPool {
  ThreadPool& pool;
  /// A stage of so many steps begins.
  std::function<void(const std::string&, std::size_t)> start = [](const std::string&, std::size_t) {};
  std::function<void(std::size_t)> advance = [](std::size_t) {};

  /// Calls `make(index, thread)` for each index from `first` up to `end` on the pool, and then `take` with what each
  /// gave, in order and on this thread. Few results are held at once.
  void in_order(std::size_t first, std::size_t end, const std::function<std::string(std::size_t, int)>& make,
                const std::function<void(std::size_t, const std::string&)>& take = {}) const;
};

}  // namespace stillpoint::engine::tiles
