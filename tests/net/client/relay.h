#pragma once

#include <atomic>
#include <deque>
#include <list>
#include <random>

#include <poll.h>

#include "support/served.h"

namespace stillpoint::engine::test {

/// A TCP proxy that simulates a bad network in front of a loopback port. In each direction, data takes `delay` plus up
/// to `jitter`, and stays in order.
class Relay {
 public:
  Relay(const std::string& server, std::chrono::milliseconds delay, std::chrono::milliseconds jitter = {})
      : server_(port_of(server)), delay_(delay), jitter_(jitter), thread_([this](const std::stop_token& stop) {
          while (!stop.stop_requested()) step();
        }) {}

  [[nodiscard]] std::string url() const { return "http://127.0.0.1:" + std::to_string(port_); }

  std::atomic<bool> stalled = false;
  std::atomic<bool> cut = false;  ///< While this is set, all connections are closed and their data in flight is lost.

 private:
  using Clock = std::chrono::steady_clock;
  struct Link {
    explicit Link(int accepted) : ends{Wire(accepted), Wire()} {}

    std::array<Wire, 2> ends;
    std::array<std::deque<std::pair<Clock::time_point, std::string>>, 2> going;
  };

  static bool is_ready(const Wire& wire) {
    pollfd watch{wire.file, POLLIN, 0};
    return poll(&watch, 1, 0) > 0;
  }

  /// Forwards a link's data in both directions. Returns whether the link has ended.
  bool carry(Link& link) {
    for (int from = 0; from < 2; ++from) {
      auto& going = link.going[from];
      if ((going.empty() || !going.back().second.empty()) && is_ready(link.ends[from]))
        going.emplace_back(Clock::now() + delay_ + jitter_ * static_cast<int>(random_() % 101) / 100,
                           link.ends[from].read_some());
      for (; !stalled && !going.empty() && going.front().first <= Clock::now(); going.pop_front()) {
        if (going.front().second.empty()) return true;
        link.ends[1 - from].write(going.front().second);
      }
    }
    return cut;
  }

  void step() {
    if (is_ready(door_) &&
        !links_.emplace_back(accept4(door_.file, nullptr, nullptr, SOCK_CLOEXEC)).ends[1].dial(server_))
      links_.pop_back();
    links_.remove_if([this](Link& link) { return carry(link); });
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }

  int server_;
  std::chrono::milliseconds delay_;
  std::chrono::milliseconds jitter_;
  std::minstd_rand random_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp): the tests are seeded.
  Wire door_;
  int port_ = door_.open();
  std::list<Link> links_;
  std::jthread thread_;
};

}  // namespace stillpoint::engine::test
