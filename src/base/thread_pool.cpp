#include "base/thread_pool.h"

#include <algorithm>
#include <memory>
#include <utility>

#ifdef __linux__
#include <sched.h>
#endif

#include "base/interrupts.h"

namespace stillpoint::engine {
namespace {

/// The state of one `for_each`. A worker may start after `for_each` has returned, and then finds no index left.
struct ParallelLoop {
  void run(const std::function<void(int, int)>* work, int thread) {
    std::unique_lock lock(mutex);
    ++running;
    while (next < count && !failure) {
      const int index = next++;
      lock.unlock();
      try {
        if (thread == 0) check_interrupt();
        (*work)(index, thread);
        lock.lock();
      } catch (...) {
        lock.lock();
        if (!failure) failure = std::current_exception();
      }
    }
    if (--running == 0) finished.notify_all();
  }

  std::mutex mutex;
  std::condition_variable finished;
  int count = 0;
  int next = 0;
  int running = 0;
  std::exception_ptr failure;
};

}  // namespace

int usable_cores() {
#ifdef __linux__
  // The standard library counts the machine's cores, even in a process that is confined to a few of them.
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
}

ThreadPool::ThreadPool(int threads) {
  try {
    for (int left = threads > 0 ? threads : usable_cores(); left > 0; --left)
      workers_.emplace_back([this] { run_tasks(); });
  } catch (...) {
    stop();
    throw;
  }
}

ThreadPool::~ThreadPool() { stop(); }

void ThreadPool::stop() {
  std::unique_lock lock(mutex_);
  stopping_ = true;
  lock.unlock();
  posted_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

void ThreadPool::run_tasks() {
  for (;;) {
    std::unique_lock lock(mutex_);
    posted_.wait(lock, [this] { return stopping_ || !tasks_.empty(); });
    if (tasks_.empty()) return;
    const std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task();
  }
}

void ThreadPool::post(std::function<void()> task) {
  std::unique_lock lock(mutex_);
  tasks_.push_back(std::move(task));
  lock.unlock();
  posted_.notify_one();
}

void Executor::for_each(int count, const std::function<void(int, int)>& work) {
  const auto loop = std::make_shared<ParallelLoop>();
  loop->count = count;
  try {
    for (int thread = 1; thread < std::min(threads(), count); ++thread)
      post([loop, work = &work, thread] { loop->run(work, thread); });
  } catch (...) {
    // A host's job system may refuse a task. Those that it has taken must not outlive `work`.
    const std::scoped_lock lock(loop->mutex);
    loop->failure = std::current_exception();
  }
  loop->run(&work, 0);
  std::unique_lock lock(loop->mutex);
  loop->finished.wait(lock, [&] { return loop->running == 0; });
  loop->count = 0;
  if (loop->failure) std::rethrow_exception(std::exchange(loop->failure, nullptr));
}

}  // namespace stillpoint::engine
