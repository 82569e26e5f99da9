#pragma once

#include <future>
#include <set>

#include "net/server/storage.h"

namespace stillpoint::engine::server {

/// A lone server's keeper. It brings the saved world after the one in memory, on another thread, so that no tick waits
/// for a disk.
///
/// A change is made in memory first. All that come while one transaction is written make up the next. If one fails,
/// every change that is still to be acknowledged is taken back, the last first, and its sender told.
class SqliteStorage : public Storage {
 public:
  SqliteStorage(net::Loop& loop, const Settings& settings, Records& records);

  [[nodiscard]] std::string name() const override;
  store::Store& store() override { return reader_; }
  void open(AuthoritativeWorld& authority) override;

  void note(const Object& object, Objects::Change change) override;
  void put(store::Table table, std::string key, std::optional<std::string> value) override {
    rows_[{table, std::move(key)}] = std::move(value);
  }
  void submit(const Order& order, const Done& done) override;
  void await(store::Table table, std::function<void()> take_back, const Done& done) override;

  void end_tick() override;
  /// Throws if it cannot be saved.
  void flush() override;
  [[nodiscard]] std::string failure() const override { return failure_.empty() ? "" : "the world cannot be saved"; }

 private:
  struct Waiter {
    std::function<void()> take_back;
    Outcome outcome;
    Done done;
  };

  /// Has the clock, and what has only moved, go with the next transaction.
  void take_stock();
  /// Begins a transaction, now or after the one that is under way. For a second after a failure, only a request does.
  void save();
  void begin();
  void end();

  net::Loop& loop_;
  const Settings& settings_;
  Records& records_;
  store::ServerLock claim_;
  store::Store reader_;
  store::Store writer_;
  AuthoritativeWorld* authority_ = nullptr;
  std::set<ObjectId> changed_;
  std::set<ObjectId> moved_;
  std::uint64_t saved_edits_ = 0;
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
