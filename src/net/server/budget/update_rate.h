#pragma once

#include <algorithm>

#include "net/protocol/codec.h"
#include "net/server/budget/time_budgets.h"

namespace stillpoint::engine::server {

/// Decides how often clients get an update. A server whose thread is nearly full skips some, because an update less is
/// better than a world that runs slow.
class UpdateRate {
 public:
  /// Call it once in each tick, on the server's thread.
  void on_tick(std::size_t clients) {
    if (++ticks_ % ticks_between_decisions != 0) return;
    const double now = thread_seconds();
    const double load = (now - std::exchange(seconds_, now)) / (ticks_between_decisions * protocol::tick_seconds);
    if (load > high_load) period_ = std::min(period_ + 1, max_period);
    if (load < low_load) period_ = std::max(period_ - 1, 1);
    if (clients < min_clients) period_ = 1;
  }

  /// Returns the number of ticks from one of a client's updates to the next.
  [[nodiscard]] int period() const { return period_; }
  /// `phase` spreads the clients over the ticks.
  [[nodiscard]] bool is_due(std::uint64_t phase) const { return (ticks_ + phase) % period_ == 0; }

 private:
  static constexpr int ticks_between_decisions = 20;
  static constexpr int max_period = 3;
  static constexpr double high_load = 0.95;
  static constexpr double low_load = 0.55;
  /// With fewer clients, updates cannot be what fills the thread.
  static constexpr std::size_t min_clients = 200;

  std::uint64_t ticks_ = 0;
  double seconds_ = 0.0;
  int period_ = 1;
};

}  // namespace stillpoint::engine::server
