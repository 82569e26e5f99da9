#include "net/transport/loop.h"

#include "net/transport/stream.h"
//
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>

namespace stillpoint::engine::net {

Loop::Loop() : context_(std::make_unique<asio::io_context>(1)) {}
Loop::~Loop() = default;

void Loop::poll(Clock::duration time_limit) {
  context_->restart();
  const Clock::time_point limit = Clock::now() + time_limit;
  while (context_->poll_one() > 0 && Clock::now() < limit) {
  }
}

void Loop::run_one(Clock::time_point limit) {
  context_->restart();
  const auto work = asio::make_work_guard(*context_);
  context_->run_one_until(limit);
}

void Loop::post(std::function<void()> task) { asio::post(*context_, std::move(task)); }

}  // namespace stillpoint::engine::net
