#pragma once

#include <future>

#include "net/cluster/archive.h"
#include "net/server/commands/command.h"
#include "net/transport/websocket.h"

namespace stillpoint::engine::cluster {

/// Queues and appends the rows that belong to no region: models, their parts, and the facts of the world file. Such
/// rows are right whichever node writes them and however often, so they need no lease.
///
/// Rows are appended in the reverse of the order in which they were added. A model's own row therefore enters the log
/// after its parts and is deleted before them, so a reader that finds that row has the whole model.
class SharedRows {
 public:
  SharedRows(const Archive& archive, net::Loop& loop) : archive_(archive), loop_(loop) {}

  void add(store::Table table, std::string key, std::optional<std::string> value);
  void clear() { rows_.clear(); }
  [[nodiscard]] std::uint64_t queued_bytes() const;

  /// Appends the queued rows before it returns, and returns the last sequence number. Throws an `Outage`.
  std::uint64_t append() { return archive_.append_shared(take_reversed()); }
  /// Appends the queued rows on another thread, after those of earlier calls, and then calls `done` on the loop's
  /// thread. A failure also fails the calls that are waiting behind it.
  void append_async(server::Completion done);

 private:
  std::vector<wire::Row> take_reversed();

  const Archive& archive_;
  net::Loop& loop_;
  std::vector<wire::Row> rows_;
  int in_flight_ = 0;
  std::shared_future<std::string> last_append_;  ///< Yields the reason for a failure, or an empty string.
};

}  // namespace stillpoint::engine::cluster
