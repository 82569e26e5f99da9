#include "net/cluster/shared_rows.h"

#include <algorithm>

#include <fmt/format.h>

namespace stillpoint::engine::cluster {

void SharedRows::add(store::Table table, std::string key, std::optional<std::string> value) {
  wire::Record record;
  rows_.push_back(std::move(add_row(record, table, std::move(key), std::move(value))));
}

std::uint64_t SharedRows::queued_bytes() const {
  std::uint64_t bytes = 0;
  for (const wire::Row& row : rows_) bytes += row.value().size();
  return bytes;
}

std::vector<wire::Row> SharedRows::take_reversed() {
  std::ranges::reverse(rows_);
  return std::exchange(rows_, {});
}

void SharedRows::append_async(server::Completion done) {
  if (in_flight_++ == 0) last_append_ = {};
  // `done` holds a connection, which must be released on the loop's thread, so the task passes on its only pointer.
  last_append_ =
      std::async(std::launch::async, [this, before = last_append_, rows = take_reversed(),
                                      done = std::make_shared<server::Completion>(std::move(done))]() mutable {
        // A call without rows is for a model that is already known, perhaps from an upload that is still in flight.
        std::string failure = before.valid() ? std::exchange(before, {}).get() : "";
        try {
          if (!rows.empty()) archive_.append_shared(std::exchange(rows, {}));
        } catch (const std::exception& error) {
          failure = fmt::format("the cluster did not take all of it ({}): try again", error.what());
        }
        loop_.post([this, done = std::move(done), failure] {
          --in_flight_;
          (*done)({failure.empty() ? 200 : 504, failure});
        });
        return failure;
      });
}

}  // namespace stillpoint::engine::cluster
