#include "threads/thread_pool.h"

#include <algorithm>
#include <atomic>

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

namespace stillpoint::engine {

struct ThreadPool::Arena {
  explicit Arena(int count)
      : threads(count),
        limit(tbb::global_control::max_allowed_parallelism, std::max(count, tbb::info::default_concurrency()) + 1),
        arena(count, 0) {}

  int threads;
  /// oneTBB otherwise keeps a core for the posting thread, which here mostly sleeps.
  tbb::global_control limit;
  tbb::task_arena arena;
  tbb::task_group tasks;
};

ThreadPool::ThreadPool(int threads)
    : arena_(std::make_unique<Arena>(threads > 0 ? threads : tbb::info::default_concurrency())) {}

ThreadPool::~ThreadPool() {
  arena_->arena.execute([this] { arena_->tasks.wait(); });
}

int ThreadPool::threads() const { return arena_->threads; }

void ThreadPool::post(std::function<void()> task) { arena_->arena.enqueue(arena_->tasks.defer(std::move(task))); }

void ThreadPool::for_each(int count, const std::function<void(int, int)>& work) {
  std::atomic<int> next = 0;
  arena_->arena.execute([&] {
    tbb::parallel_for(0, threads(), [&](int thread) {
      for (int index = next++; index < count; index = next++) work(index, thread);
    });
  });
}

}  // namespace stillpoint::engine
