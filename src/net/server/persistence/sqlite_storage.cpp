#include "net/server/persistence/sqlite_storage.h"

#include <utility>

#include <fmt/format.h>

#include "base/paths.h"

namespace stillpoint::engine::server {

using store::Table;

SqliteStorage::SqliteStorage(net::Loop& loop, const Settings& settings, Telemetry& telemetry)
    : loop_(loop),
      settings_(settings),
      telemetry_(telemetry),
      claim_(settings.database),
      reader_(settings.database, true),
      writer_(settings.database, true) {}

std::string SqliteStorage::name() const { return fmt::format("'{}'", settings_.database); }

void SqliteStorage::open(const LocalWorld& local) {
  local_ = &local;
  local.persistence.check_ground();
  for (const Table table : {Table::facts, Table::models, Table::edits, Table::objects, Table::places})
    reader_.read_all(
        table, [&](std::string_view key, std::string_view value) { local.persistence.restore(table, key, value); });
  for (SeedChange& seed : local.persistence.reconcile_world_file()) {
    const ObjectId id = seed.kind == SeedChange::Kind::add
                            ? local.simulation.add(std::move(seed.object))
                            : local.executor.execute(local.persistence.command_for(seed)).outcome.effects.at(0).object;
    put(Table::seeds, seed.key,
        seed.kind == SeedChange::Kind::remove ? std::nullopt : std::optional(text_of(id) + seed.record));
  }
  flush();
}

void SqliteStorage::on_object_changed(const Object& object, Objects::Change change) {
  if (!object.network.player) (change == Objects::Change::moved ? moved_ : changed_).insert(object.id);
}

void SqliteStorage::submit(const Command& command, const Completion& done) {
  CommandExecutor::Change change = local_->executor.execute(command);
  waiters_.push_back({std::move(change.roll_back), std::move(change.outcome), done});
  save();
}

void SqliteStorage::when_durable(Table /*table*/, std::function<void()> roll_back, const Completion& done) {
  waiters_.push_back({std::move(roll_back), {}, done});
  save();
}

void SqliteStorage::find_objects(const ObjectQuery& query, const PageCompletion& done) {
  done({}, server::find_objects(*local_, query, [](const Object& /*object*/) { return true; }));
}

void SqliteStorage::queue_periodic_rows() {
  changed_.merge(std::exchange(moved_, {}));
  put(Table::facts, "time", std::to_string(local_->world.time.count()));
}

void SqliteStorage::end_tick() {
  const bool all = local_->interest.tick % WorldPersistence::ticks_between_saves == 0;
  if (all) queue_periodic_rows();
  if (std::exchange(has_new_facts_, false) || !changed_.empty() || !failure_.empty()) save();
}

void SqliteStorage::save() {
  another_due_ = transaction_.valid();
  if (!transaction_.valid() && (!waiters_.empty() || net::Clock::now() >= retry_)) begin_transaction();
}

void SqliteStorage::begin_transaction() {
  for (const ObjectId& id : std::exchange(changed_, {})) {
    const Object* const object = local_->world.objects.find(id);
    put(Table::objects, text_of(id),
        object != nullptr ? std::optional(local_->assets.encode(*object).SerializeAsString()) : std::nullopt);
  }
  if (rows_.empty() && waiters_.empty()) return;
  writing_rows_ = std::exchange(rows_, {});
  writing_waiters_ = std::exchange(waiters_, {});
  transaction_ = std::async(std::launch::async, [this, number = ++transactions_] {
    std::string failure;
    try {
      writer_.write(writing_rows_);
    } catch (const std::exception& error) {
      failure = error.what();
    }
    loop_.post([this, number] {
      settings_.exclusively([&] {
        // `flush` may have finished this transaction already.
        if (number != transactions_ || !transaction_.valid()) return;
        finish_transaction();
        if (another_due_) save();
      });
    });
    return failure;
  });
}

void SqliteStorage::finish_transaction() {
  const std::string before = std::exchange(failure_, transaction_.get());
  std::vector<Waiter> waiters = std::exchange(writing_waiters_, {});
  ++(failure_.empty() ? telemetry_.saves : telemetry_.failed_saves);
  if (failure_.empty() && !before.empty()) telemetry_.log(Telemetry::Level::info, "saving_again");
  if (!failure_.empty()) {
    if (before != failure_) telemetry_.log(Telemetry::Level::error, "save_failed", {{"reason", failure_}});
    retry_ = net::Clock::now() + std::chrono::seconds(1);
    rows_.merge(writing_rows_);
    // Later changes may depend on those that failed, so they are rolled back too.
    for (Waiter& waiter : std::exchange(waiters_, {})) waiters.push_back(std::move(waiter));
    std::for_each(waiters.rbegin(), waiters.rend(), [](const Waiter& waiter) { waiter.roll_back(); });
  }
  writing_rows_.clear();
  const Outcome unsaved{507, "the server could not save it, so it was not done: its disk may be full"};
  for (const Waiter& waiter : waiters) waiter.done(failure_.empty() ? waiter.outcome : unsaved);
}

void SqliteStorage::flush() {
  if (transaction_.valid()) finish_transaction();
  queue_periodic_rows();
  begin_transaction();
  if (transaction_.valid()) finish_transaction();
  if (!failure_.empty()) throw std::runtime_error("the world could not be saved: " + failure_);
}

}  // namespace stillpoint::engine::server
