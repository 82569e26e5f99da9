#pragma once

#include "base/thread_pool.h"
#include "net/server/http/call.h"

namespace stillpoint::engine::server {

/// Runs the slow part of HTTP requests, such as drawing a tile, on one extra thread so that no tick waits for it.
class BackgroundWorker {
 public:
  BackgroundWorker(net::Loop& loop, const Settings& settings, const Telemetry& telemetry)
      : loop_(loop), settings_(settings), telemetry_(telemetry) {}

  /// Runs `work` on the worker's thread, and then the function that it returns on the loop's thread. If either throws,
  /// `reply` gets the error. Throws an `HttpError` if too many tasks are waiting.
  void run(const Account& account, const net::Service::Reply& reply, std::function<std::function<void()>()> work);

 private:
  net::Loop& loop_;
  const Settings& settings_;
  const Telemetry& telemetry_;
  std::shared_ptr<int> tasks_ = std::make_shared<int>();  ///< Each task holds a copy, so `use_count` counts them.
  std::map<std::string, std::shared_ptr<int>> account_tasks_;
  ThreadPool workers_{1};
};

}  // namespace stillpoint::engine::server
