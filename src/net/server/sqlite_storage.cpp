#include "net/server/sqlite_storage.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/paths.h"
#include "net/server/authoritative_world.h"

namespace stillpoint::engine::server {

using store::Table;

SqliteStorage::SqliteStorage(net::Loop& loop, const Settings& settings, Records& records)
    : loop_(loop),
      settings_(settings),
      records_(records),
      claim_(settings.database),
      reader_(settings.database, true),
      writer_(settings.database, true) {}

std::string SqliteStorage::name() const { return fmt::format("'{}'", utf8(settings_.database)); }

void SqliteStorage::open(AuthoritativeWorld& authority) {
  authority_ = &authority;
  authority.check_ground();
  for (const Table table : {Table::facts, Table::models, Table::edits, Table::objects, Table::places})
    reader_.read_all(table,
                     [&](std::string_view key, std::string_view value) { authority.restore(table, key, value); });
  for (Seed& seed : authority.describe()) {
    const ObjectId id = seed.kind == Seed::Kind::add ? authority.simulation.add(std::move(seed.object))
                                                     : authority.carry_out(authority.order_for(seed)).outcome.object;
    put(Table::seeds, seed.key,
        seed.kind == Seed::Kind::remove ? std::nullopt : std::optional(text_of(id) + seed.record));
  }
  flush();
}

void SqliteStorage::note(const Object& object, Objects::Change change) {
  if (!object.network.player) (change == Objects::Change::moved ? moved_ : changed_).insert(object.id);
}

void SqliteStorage::submit(const Order& order, const Done& done) {
  AuthoritativeWorld::Change change = authority_->carry_out(order);
  waiters_.push_back({std::move(change.take_back), std::move(change.outcome), done});
  save();
}

void SqliteStorage::await(Table /*table*/, std::function<void()> take_back, const Done& done) {
  waiters_.push_back({std::move(take_back), {}, done});
  save();
}

void SqliteStorage::take_stock() {
  changed_.merge(std::exchange(moved_, {}));
  put(Table::facts, "time", std::to_string(authority_->world.time.count()));
}

void SqliteStorage::end_tick() {
  const bool all = authority_->interest.tick % AuthoritativeWorld::ticks_between_saves == 0;
  if (all) take_stock();
  const bool edited = std::exchange(saved_edits_, authority_->world.edit_changes) != authority_->world.edit_changes;
  if (all || !changed_.empty() || edited || !failure_.empty()) save();
}

void SqliteStorage::save() {
  wanted_ = going_.valid();
  if (!going_.valid() && (!waiters_.empty() || net::Clock::now() >= retry_)) begin();
}

void SqliteStorage::begin() {
  for (const ObjectId& id : std::exchange(changed_, {})) {
    const Object* const object = authority_->world.objects.find(id);
    put(Table::objects, text_of(id),
        object != nullptr ? std::optional(authority_->saved_form(*object).SerializeAsString()) : std::nullopt);
  }
  if (rows_.empty() && waiters_.empty()) return;
  going_rows_ = std::exchange(rows_, {});
  going_waiters_ = std::exchange(waiters_, {});
  going_ = std::async(std::launch::async, [this, number = ++transactions_] {
    std::string failure;
    try {
      writer_.write(going_rows_);
    } catch (const std::exception& error) {
      failure = error.what();
    }
    loop_.post([this, number] {
      settings_.exclusively([&] {
        // `flush` may have got there first.
        if (number != transactions_ || !going_.valid()) return;
        end();
        if (wanted_) save();
      });
    });
    return failure;
  });
}

void SqliteStorage::end() {
  const std::string before = std::exchange(failure_, going_.get());
  std::vector<Waiter> waiters = std::exchange(going_waiters_, {});
  ++(failure_.empty() ? records_.saves : records_.failed_saves);
  if (failure_.empty() && !before.empty()) records_.log(Records::Level::info, "saving_again");
  if (!failure_.empty()) {
    if (before != failure_) records_.log(Records::Level::error, "save_failed", {{"reason", failure_}});
    retry_ = net::Clock::now() + std::chrono::seconds(1);
    rows_.merge(going_rows_);
    // Later changes may rest on those that failed.
    for (Waiter& waiter : std::exchange(waiters_, {})) waiters.push_back(std::move(waiter));
    std::for_each(waiters.rbegin(), waiters.rend(), [](const Waiter& waiter) { waiter.take_back(); });
  }
  going_rows_.clear();
  const Outcome unsaved{507, "the server could not save it, so it was not done: its disk may be full"};
  for (const Waiter& waiter : waiters) waiter.done(failure_.empty() ? waiter.outcome : unsaved);
}

void SqliteStorage::flush() {
  if (going_.valid()) end();
  take_stock();
  begin();
  if (going_.valid()) end();
  if (!failure_.empty()) throw std::runtime_error("the world could not be saved: " + failure_);
}

}  // namespace stillpoint::engine::server
