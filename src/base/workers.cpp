#include "base/workers.h"

#include <algorithm>

#include "base/checks.h"
#include "base/interrupts.h"

namespace stillpoint::engine {
namespace {

/// Runs the engine's tasks through the host's `post_task`.
class HostExecutor : public Executor {
 public:
  HostExecutor(std::function<void(std::function<void()>)> post, int threads)
      : post_(std::move(post)), threads_(threads) {}
  void post(std::function<void()> task) override { post_(std::move(task)); }
  [[nodiscard]] int threads() const override { return threads_; }

 private:
  std::function<void(std::function<void()>)> post_;
  int threads_;
};

}  // namespace

int check_threads(int threads) { return static_cast<int>(check_range("the number of threads", threads, 0, 256)); }

std::unique_ptr<Executor> Workers::executor(std::size_t jobs) const {
  const auto count = static_cast<int>(std::clamp<std::size_t>(jobs, 1, threads > 0 ? threads : usable_cores()));
  if (post_task) return std::make_unique<HostExecutor>(post_task, count);
  return std::make_unique<ThreadPool>(count);
}

void Workers::for_each_part(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work,
                            std::size_t part_size) const {
  const std::size_t parts = (count + part_size - 1) / part_size;
  const auto run = [&](std::size_t part) { work(part * part_size, std::min(part_size, count - part * part_size)); };
  if (parts < 2 || threads == 1) {
    for (std::size_t part = 0; part < parts; ++part) {
      check_interrupt();
      run(part);
    }
    return;
  }
  std::vector<std::exception_ptr> failures(parts);
  try {
    executor(parts)->for_each(static_cast<int>(parts), [&](int part, int /*thread*/) {
      try {
        run(part);
      } catch (...) {
        failures[part] = std::current_exception();
        throw;
      }
    });
  } catch (...) {
    for (const std::exception_ptr& failure : failures) {
      if (failure) std::rethrow_exception(failure);
    }
    throw;
  }
}

}  // namespace stillpoint::engine
