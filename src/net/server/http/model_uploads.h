#pragma once

#include <deque>

#include "net/server/http/background_worker.h"

namespace stillpoint::engine::server {

/// Receives uploaded models. Each body is spooled to disk, and the uploads are then checked and saved one at a time, so
/// that only one is ever in memory.
class ModelUploads {
 public:
  ModelUploads(const Settings& settings, const Rules& rules, BackgroundWorker& worker)
      : settings_(settings), rules_(rules), worker_(worker) {}

  /// Decides, before the body is read, where it goes and how large it may be. Throws an `HttpError` if the account has
  /// too many uploads in progress.
  net::Service::Admission admit(const Account& account);
  /// Queues an upload whose body has arrived.
  void add(const Call& call);

 private:
  void process_next();

  const Settings& settings_;
  const Rules& rules_;
  BackgroundWorker& worker_;
  std::deque<Call> uploads_;
  /// Each upload in progress holds a copy of its account's pointer, so `use_count` counts them.
  std::map<std::string, std::shared_ptr<int>> upload_tickets_;
};

}  // namespace stillpoint::engine::server
