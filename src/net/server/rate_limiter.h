#pragma once

#include <algorithm>
#include <utility>

#include "net/transport/websocket.h"

namespace stillpoint::engine::server {

/// A token bucket. It starts full, refills at `rate` tokens a second, and holds at most `capacity` tokens.
class RateLimiter {
 public:
  RateLimiter(double rate, double capacity) : rate_(rate), capacity_(capacity), tokens_(capacity) {}

  /// Removes `amount` tokens and returns true, or removes nothing and returns false if there are too few.
  bool take(double amount, net::Clock::time_point now = net::Clock::now()) {
    tokens_ = std::min(tokens_ + rate_ * net::seconds_between(std::exchange(last_, now), now), capacity_);
    if (amount > tokens_) return false;
    tokens_ -= amount;
    return true;
  }

 private:
  double rate_;
  double capacity_;
  double tokens_;
  net::Clock::time_point last_ = net::Clock::now();
};

}  // namespace stillpoint::engine::server
