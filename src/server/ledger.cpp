#include "server/ledger.h"

#include <algorithm>
#include <utility>

namespace stillpoint::engine::server {

Ledger::Ledger(net::Loop& loop, const Settings& settings, Records& records, std::function<void(store::Rows&)> collect)
    : loop_(loop),
      settings_(settings),
      records_(records),
      collect_(std::move(collect)),
      store_(settings.database, true) {}

void Ledger::await(std::function<void()> take_back, Done done) {
  waiters_.push_back({std::move(take_back), std::move(done)});
  save();
}

void Ledger::save() {
  wanted_ = going_.valid();
  if (!going_.valid() && (!waiters_.empty() || net::Clock::now() >= retry_)) begin();
}

void Ledger::begin() {
  collect_(rows_);
  if (rows_.empty() && waiters_.empty()) return;
  going_rows_ = std::exchange(rows_, {});
  going_waiters_ = std::exchange(waiters_, {});
  going_ = std::async(std::launch::async, [this, number = ++transactions_] {
    std::string failure;
    try {
      store_.write(going_rows_);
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

void Ledger::end() {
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
  for (const Waiter& waiter : waiters)
    waiter.done(failure_.empty() ? "" : "the server could not save it, so it was not done: its disk may be full");
}

void Ledger::flush() {
  if (going_.valid()) end();
  begin();
  if (going_.valid()) end();
  if (!failure_.empty()) throw std::runtime_error("the world could not be saved: " + failure_);
}

}  // namespace stillpoint::engine::server
