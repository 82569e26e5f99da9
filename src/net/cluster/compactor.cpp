#include "net/cluster/compactor.h"

namespace stillpoint::engine::cluster {

void Compactor::on_snapshot(const wire::Snapshot& snapshot) {
  log_bytes_ = 0;
  snapshot_bytes_ = snapshot.bytes();
  changes_through_ = snapshot.changes_through();
  is_unsorted_ = snapshot.first_keys().empty() &&
                 std::ranges::count(snapshot.tables(), static_cast<std::uint32_t>(store::Table::objects)) > 0;
}

void Compactor::update(bool holds_world, const World& geometry) {
  using std::chrono::seconds;
  if (compaction_.valid()) {
    if (compaction_.wait_for(seconds(0)) != std::future_status::ready) return;
    try {
      compaction_.get();
      const bool is_limited = streams_.changes_capacity() != UINT64_MAX;
      not_before_ = net::Clock::now() + std::chrono::milliseconds(is_limited ? 150 : 1000);
    } catch (const std::exception& error) {
      telemetry_.log(server::Telemetry::Level::error, "snapshot_failed", {{"reason", error.what()}});
      not_before_ = net::Clock::now() + seconds(10);
    }
  }
  // The log keeps everything since the snapshot before the last, and must still have room for an upload.
  const std::uint64_t due = std::min({std::max(streams_.bus().options().log_bytes, snapshot_bytes_),
                                      streams_.log_capacity() / 8, streams_.changes_capacity() / 8});
  if (!holds_world || net::Clock::now() < not_before_) return;
  compaction_ = std::async(std::launch::async,
                           [this, &geometry, due, grown = is_unsorted_ ? due : log_bytes_, through = changes_through_] {
                             // No node hears all the changes, so their growth is estimated from the stream's size.
                             Streams::Span span;
                             try {
                               span = streams_.span(Streams::Stream::changes);
                             } catch (const Outage&) {
                               return;
                             }
                             const std::uint64_t count = std::max<std::uint64_t>(span.last + 1 - span.first, 1);
                             if (grown + span.bytes / count * (span.last - std::min(through, span.last)) >= due)
                               archive_.compact(geometry);
                           });
}

}  // namespace stillpoint::engine::cluster
