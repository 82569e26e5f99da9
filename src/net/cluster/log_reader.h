#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include <cluster.pb.h>

#include "net/cluster/streams.h"
#include "net/transport/websocket.h"

namespace stillpoint::engine::cluster {

/// Delivers each record of the log exactly once and in order, and knows whether the node is up to date.
///
/// To find that out, it appends an empty record, called a probe, twice a second and on demand. When the probe comes
/// back, so has everything that was acknowledged before it was sent. One thread reads and another probes, but all
/// member functions and callbacks run on the loop's thread.
class LogReader {
 public:
  using Apply = std::function<void(const wire::Record&, std::uint64_t sequence, std::size_t bytes)>;

  LogReader(const Streams& streams, net::Loop& loop, Apply take);

  /// Starts to deliver the records after this sequence number.
  void follow_from(std::uint64_t sequence);
  /// Returns whether the next record has been deleted, so that the node must load the snapshot.
  [[nodiscard]] bool is_lost() const { return lost_; }
  [[nodiscard]] bool reaches_nats() const { return probe_failure_.empty(); }
  /// Ends the calls of `catch_up` that have waited too long.
  void expire_waits();

  /// Returns the sequence number of the last record that was delivered.
  [[nodiscard]] std::uint64_t applied() const { return applied_; }
  /// Calls `then` once the record with this sequence number has been delivered.
  void after(std::uint64_t sequence, std::function<void()> then);
  /// Calls `then` once the node has everything that is in the log now, or is known to be out of sync.
  void catch_up(const std::function<void()>& then);

  /// Returns why the node is out of sync, or an empty string if it is not.
  [[nodiscard]] std::string failure() const;
  /// Returns the round trip of the last probe, or how overdue the next one is if that is longer.
  [[nodiscard]] double lag_seconds() const;

 private:
  /// Takes the records that NATS republishes, and fetches any that are missing. It runs on the reading thread.
  void read(const std::stop_token& stop, std::uint64_t next);
  void probe(const std::stop_token& stop);
  void advance(std::uint64_t sequence);
  void release(net::Clock::time_point asked_before);

  const Streams& streams_;
  net::Loop& loop_;
  Apply apply_;
  Bus::Subscription feed_;
  std::uint64_t applied_ = 0;
  std::multimap<std::uint64_t, std::function<void()>> waiters_;
  std::multimap<net::Clock::time_point, std::function<void()>> catch_ups_;
  net::Clock::time_point synced_at_;  ///< The node has everything that was in the log at this time.
  double lag_ = 0.0;
  std::string probe_failure_;
  bool lost_ = false;

  std::atomic<std::uint64_t> head_ = 0;  ///< The sequence number of the last probe.
  std::mutex mutex_;
  std::condition_variable_any wake_;
  bool demanded_ = false;
  std::jthread prober_;
  std::jthread reader_;
};

}  // namespace stillpoint::engine::cluster
