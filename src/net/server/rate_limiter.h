#pragma once

#include <algorithm>
#include <utility>

#include "net/transport/loop.h"

namespace stillpoint::engine::server {

/// A token bucket. It starts full, refills at `rate` tokens a second, and holds at most `capacity` tokens.
class RateLimiter {
 public:
  RateLimiter(double rate, double capacity) : rate_(rate), capacity_(capacity), tokens_(capacity) {}

  /// Returns the tokens that there are now, which is negative after an overdraft.
  double available(net::Clock::time_point now = net::Clock::now()) {
    return tokens_ = std::min(tokens_ + rate_ * net::seconds_between(std::exchange(last_, now), now), capacity_);
  }

  /// Removes `amount` tokens and returns true, or removes nothing and returns false if there are too few.
  bool take(double amount, net::Clock::time_point now = net::Clock::now()) {
    if (amount > available(now)) return false;
    tokens_ -= amount;
    return true;
  }

  /// Removes tokens even if there are too few, for a cost that is known only afterward.
  void overdraw(double amount) { tokens_ -= amount; }

 private:
  double rate_;
  double capacity_;
  double tokens_;
  net::Clock::time_point last_ = net::Clock::now();
};

}  // namespace stillpoint::engine::server
