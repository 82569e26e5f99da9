#include "threads/thread_pool.h"

#include <algorithm>
#include <atomic>

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>
#ifdef STILLPOINT_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace stillpoint::engine {
namespace {

/// Tells the thread sanitizer of an order that oneTBB's library keeps out of its sight.
struct Handover {
#ifdef STILLPOINT_THREAD_SANITIZER
  void give() { __tsan_release(this); }
  void take() { __tsan_acquire(this); }
#else
  void give() {}
  void take() {}
#endif
};

}  // namespace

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
  Handover posted, done;
};

ThreadPool::ThreadPool(int threads)
    : arena_(std::make_unique<Arena>(threads > 0 ? threads : tbb::info::default_concurrency())) {}

ThreadPool::~ThreadPool() {
  arena_->arena.execute([this] { arena_->tasks.wait(); });
  arena_->done.take();
}

int ThreadPool::threads() const { return arena_->threads; }

void ThreadPool::post(std::function<void()> task) {
  auto owned = std::make_unique<std::function<void()>>(std::move(task));
  arena_->posted.give();
  arena_->arena.enqueue(arena_->tasks.defer([&arena = *arena_, run = owned.release()] {
    arena.posted.take();
    (*std::unique_ptr<std::function<void()>>(run))();
    arena.done.give();
  }));
}

void ThreadPool::for_each(int count, const std::function<void(int, int)>& work) {
  std::atomic<int> next = 0;
  Handover begun, ended;
  begun.give();
  arena_->arena.execute([&] {
    tbb::parallel_for(0, threads(), [&](int thread) {
      begun.take();
      for (int index = next++; index < count; index = next++) work(index, thread);
      ended.give();
    });
  });
  ended.take();
}

}  // namespace stillpoint::engine
