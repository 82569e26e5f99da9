#pragma once

#include <functional>
#include <memory>

namespace stillpoint::engine {

/// Runs tasks at some later time, in any order, on any thread.
class Executor {
 public:
  virtual ~Executor() = default;
  virtual void post(std::function<void()> task) = 0;
};

class ThreadPool : public Executor {
 public:
  /// Zero gives a thread for each core.
  explicit ThreadPool(int threads = 0);
  /// Waits for the tasks that were posted.
  ~ThreadPool() override;
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  [[nodiscard]] int threads() const;
  void post(std::function<void()> task) override;

  /// Calls `work(index, thread)` for each index below `count`, and waits. `thread` is below `threads()`, and no two
  /// calls have the same at once.
  void for_each(int count, const std::function<void(int, int)>& work);

 private:
  struct Arena;
  std::unique_ptr<Arena> arena_;
};

}  // namespace stillpoint::engine
