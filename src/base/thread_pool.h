#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace stillpoint::engine {

/// Returns the number of cores that the process may use.
int usable_cores();

/// Runs tasks at some later time, in any order and on any thread. Code that works in the background takes an
/// `Executor`, so that an application can supply its own job system, and a test can choose the order.
class Executor {
 public:
  virtual ~Executor() = default;
  /// The task must not throw.
  virtual void post(std::function<void()> task) = 0;
  /// Returns how many tasks can run at once.
  [[nodiscard]] virtual int threads() const { return usable_cores(); }

  /// Calls `work(index, thread)` for each index below `count`, and returns when all calls have. `thread` is below
  /// `threads()` and differs between concurrent calls, so it can select scratch memory. If a call throws, the indices
  /// that have not started are skipped and the exception is rethrown here.
  ///
  /// The calling thread takes part, so this finishes even when every worker is busy or the caller is itself a worker.
  void for_each(int count, const std::function<void(int, int)>& work);
};

/// A fixed number of worker threads that share one first-in, first-out queue. It is thread-safe.
class ThreadPool : public Executor {
 public:
  /// A count of zero starts one thread for each core that the process may use.
  explicit ThreadPool(int threads = 0);
  /// Waits for all tasks that were posted.
  ~ThreadPool() override;

  [[nodiscard]] int threads() const override { return static_cast<int>(workers_.size()); }
  void post(std::function<void()> task) override;

 private:
  void run_tasks();
  void stop();

  std::mutex mutex_;
  std::condition_variable posted_;
  std::deque<std::function<void()>> tasks_;
  bool stopping_ = false;
  std::vector<std::thread> workers_;
};

}  // namespace stillpoint::engine
