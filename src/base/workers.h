#pragma once

#include <memory>

#include "base/thread_pool.h"

namespace stillpoint::engine {

/// Returns a number of threads that a host asked for. Throws an `Error` if it is out of range.
int check_threads(int threads);

/// Says which threads may share a large batch of queries: some of the library's own, or those of the host's job system.
/// The library's threads last only for one batch, so an idle world has none.
struct Workers {
  int threads = 0;  ///< The most that work at once, including the caller. Zero means one for each core.
  std::function<void(std::function<void()>)> post_task{};

  /// Returns an executor for this many jobs.
  [[nodiscard]] std::unique_ptr<Executor> executor(std::size_t jobs = SIZE_MAX) const;

  /// Calls `work(start, size)` for consecutive parts of `count` items, in parallel if there are several parts. If calls
  /// throw, the exception of the earliest part is rethrown, so the error does not depend on the threads. A part of
  /// the default size takes a millisecond or more for rays, which is long beside starting a thread.
  void for_each_part(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work,
                     std::size_t part_size = 2048) const;
};

}  // namespace stillpoint::engine
