#pragma once

#include <vector>

#include "base/random.h"
#include "base/thread_pool.h"

namespace stillpoint::engine::test {

/// An executor that runs its tasks only when `run` is called, in a repeatable random order.
class ManualExecutor : public Executor {
 public:
  void post(std::function<void()> task) override { tasks_.push_back(std::move(task)); }

  void run(std::size_t count = SIZE_MAX) {
    for (; count > 0 && !tasks_.empty(); --count) {
      std::swap(tasks_[random_.bits() % tasks_.size()], tasks_.back());
      const std::function<void()> task = std::move(tasks_.back());
      tasks_.pop_back();
      task();
    }
  }

 private:
  std::vector<std::function<void()>> tasks_;
  Random random_{1};
};

}  // namespace stillpoint::engine::test
