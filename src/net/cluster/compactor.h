#pragma once

#include <future>

#include "net/cluster/archive.h"
#include "net/server/telemetry.h"

namespace stillpoint::engine::cluster {

/// Keeps the log and the changes short: it watches their growth, and writes a snapshot on another thread when one is
/// due.
class Compactor {
 public:
  Compactor(const Streams& streams, const Archive& archive, const server::Telemetry& telemetry)
      : streams_(streams), archive_(archive), telemetry_(telemetry) {}

  /// Restarts the count at a snapshot.
  void on_snapshot(const wire::Snapshot& snapshot);
  void on_record(std::uint64_t bytes) { log_bytes_ += bytes + record_overhead; }
  /// Returns how much the log has grown since the last snapshot.
  [[nodiscard]] std::uint64_t log_bytes() const { return log_bytes_; }
  /// Collects the result of a snapshot, and starts the next if it is due. Only the holder of "world" starts one.
  /// `geometry` must not change, and must outlive this object.
  void update(bool holds_world, const World& geometry);

 private:
  /// The bytes that NATS keeps beside each record.
  static constexpr std::uint64_t record_overhead = 150;

  const Streams& streams_;
  const Archive& archive_;
  const server::Telemetry& telemetry_;
  std::uint64_t log_bytes_ = 0;
  std::uint64_t snapshot_bytes_ = 0;
  std::uint64_t changes_through_ = 0;
  bool is_unsorted_ = false;  ///< Whether the snapshot has objects that are not sorted by place.
  net::Clock::time_point not_before_;
  std::future<void> compaction_;
};

}  // namespace stillpoint::engine::cluster
