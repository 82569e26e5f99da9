#pragma once

#include <algorithm>
#include <utility>

#include "net/transport/websocket.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::server {

/// An `Error` with a status of HTTP's.
class HttpError : public Error {
 public:
  HttpError(int own_status, const std::string& message) : Error(message), status(own_status) {}
  int status;
};

inline int status_of(const std::exception& error) {
  if (const auto* refusal = dynamic_cast<const HttpError*>(&error)) return refusal->status;
  if (dynamic_cast<const NotFound*>(&error) != nullptr) return 404;
  return dynamic_cast<const Error*>(&error) != nullptr ? 400 : 500;
}

/// So much a second, of which some may be saved up.
class RateLimiter {
 public:
  RateLimiter(double rate, double most) : rate_(rate), most_(most), left_(most) {}

  bool take(double amount, net::Clock::time_point now = net::Clock::now()) {
    left_ = std::min(left_ + rate_ * net::seconds_between(std::exchange(last_, now), now), most_);
    if (amount > left_) return false;
    left_ -= amount;
    return true;
  }

 private:
  double rate_;
  double most_;
  double left_;
  net::Clock::time_point last_ = net::Clock::now();
};

}  // namespace stillpoint::engine::server
