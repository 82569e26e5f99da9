#pragma once

#include <future>

#include "net/socket.h"
#include "server/records.h"
#include "store/store.h"

namespace stillpoint::engine::server {

/// Brings the saved world after the one in memory, on another thread, so that no tick waits for a disk.
///
/// A change is made in memory first. All that come while one transaction is written make up the next. If one fails,
/// every change that is still to be acknowledged is taken back, the last first, and its sender told.
class Ledger {
 public:
  /// With an empty text once it is durable, and otherwise with why it is not.
  using Done = std::function<void(const std::string& failure)>;

  /// `collect` adds what has changed to the rows, as a transaction begins.
  Ledger(net::Loop& loop, const Settings& settings, Records& records, std::function<void(store::Rows&)> collect);

  void put(store::Table table, std::string key, std::optional<std::string> value) {
    rows_[{table, std::move(key)}] = std::move(value);
  }
  /// Of a change that has just been made.
  void await(std::function<void()> take_back, Done done);
  /// Begins a transaction, now or after the one that is under way. For a second after a failure, only a request does.
  void save();
  /// Waits until all is durable, and throws if it cannot be.
  void flush();

  /// Why the last transaction failed; empty if it did not.
  [[nodiscard]] const std::string& failure() const { return failure_; }

 private:
  struct Waiter {
    std::function<void()> take_back;
    Done done;
  };

  void begin();
  void end();

  net::Loop& loop_;
  const Settings& settings_;
  Records& records_;
  std::function<void(store::Rows&)> collect_;
  store::Store store_;
  store::Rows rows_;
  std::vector<Waiter> waiters_;
  store::Rows going_rows_;
  std::vector<Waiter> going_waiters_;
  std::uint64_t transactions_ = 0;
  bool wanted_ = false;  ///< Whether another is to follow the one that is going.
  std::string failure_;
  net::Clock::time_point retry_;
  std::future<std::string> going_;  ///< Last, so that it ends before what it uses does.
};

}  // namespace stillpoint::engine::server
