#pragma once

#include <chrono>
#include <functional>
#include <memory>

namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming)
}

namespace stillpoint::engine::net {

using Clock = std::chrono::steady_clock;

inline double seconds_between(Clock::time_point from, Clock::time_point to) {
  return std::chrono::duration<double>(to - from).count();
}

/// An event loop. All network callbacks run inside `poll` and `run_one`, on the thread that calls them.
class Loop {
 public:
  Loop();
  ~Loop();

  /// Runs the handlers that are ready, without waiting. It returns after `time_limit` even if more keep arriving.
  void poll(Clock::duration time_limit = std::chrono::milliseconds(100));
  /// Runs one handler, and waits until `limit` at the latest for one to be ready.
  void run_one(Clock::time_point limit);
  /// Queues a task to run on the loop's thread. This is thread-safe.
  void post(std::function<void()> task);

  boost::asio::io_context& context() { return *context_; }

 private:
  std::unique_ptr<boost::asio::io_context> context_;
};

}  // namespace stillpoint::engine::net
