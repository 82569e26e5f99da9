#pragma once

#include <future>
#include <set>

#include "net/server/local_world.h"

namespace stillpoint::engine::server {

/// The storage of a standalone server. It writes to SQLite on another thread, so that no tick waits for the disk.
///
/// A change is made in memory first. All changes that arrive while one transaction is being written make up the next,
/// which is a group commit. If a transaction fails, every unacknowledged change is rolled back, the last first, and its
/// sender gets an error.
class SqliteStorage : public Storage {
 public:
  SqliteStorage(net::Loop& loop, const Settings& settings, Telemetry& telemetry);

  [[nodiscard]] std::string name() const override;
  store::Store& store() override { return reader_; }
  void open(const LocalWorld& local) override;

  void on_object_changed(const Object& object, Objects::Change change) override;
  void put(store::Table table, std::string key, std::optional<std::string> value) override {
    has_new_facts_ |= table == store::Table::facts;
    rows_[{table, std::move(key)}] = std::move(value);
  }
  void submit(const Command& command, const Completion& done) override;
  void when_durable(store::Table table, std::function<void()> roll_back, const Completion& done) override;

  void find_objects(const ObjectQuery& query, const PageCompletion& done) override;
  void end_tick() override;
  /// Throws if the world cannot be saved.
  void flush() override;
  [[nodiscard]] std::string failure() const override { return failure_.empty() ? "" : "the world cannot be saved"; }

 private:
  /// A change that is in effect in memory, and waits for its transaction.
  struct Waiter {
    std::function<void()> roll_back;
    Outcome outcome;
    Completion done;
  };

  /// Adds the clock, and the objects that have only moved, to the next transaction.
  void queue_periodic_rows();
  /// Begins a transaction now, or after the one that is being written. For a second after a failure, it does so only if
  /// a request is waiting.
  void save();
  void begin_transaction();
  /// Waits for the transaction that is being written, and completes or rolls back its changes.
  void finish_transaction();

  net::Loop& loop_;
  const Settings& settings_;
  Telemetry& telemetry_;
  store::ServerLock claim_;
  store::Store reader_;
  store::Store writer_;
  const LocalWorld* local_ = nullptr;
  std::set<ObjectId> changed_;  ///< The objects to write in the next transaction.
  std::set<ObjectId> moved_;    ///< The objects to write in the next periodic save.
  bool has_new_facts_ = false;  ///< Every edit comes with one.
  store::Rows rows_;
  std::vector<Waiter> waiters_;
  store::Rows writing_rows_;
  std::vector<Waiter> writing_waiters_;
  std::uint64_t transactions_ = 0;
  bool another_due_ = false;  ///< Whether another transaction is to follow the one that is being written.
  std::string failure_;
  net::Clock::time_point retry_;
  /// Yields the reason for a failure, or an empty string. It is the last member, so that its thread ends before the
  /// others are destroyed.
  std::future<std::string> transaction_;
};

}  // namespace stillpoint::engine::server
