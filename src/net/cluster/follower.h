#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include <cluster.pb.h>

#include "net/cluster/streams.h"
#include "net/transport/websocket.h"

namespace stillpoint::engine::cluster {

/// Brings a node each record of the log, once and in order, and knows whether the node is up to date. For that it
/// appends an empty record, a probe, twice a second and on demand: all that was acknowledged before then comes first.
/// Its calls, and those that it makes, are on the loop's thread.
class Follower {
 public:
  using Take = std::function<void(const wire::Record&, std::uint64_t sequence, std::size_t bytes)>;

  Follower(const Streams& streams, net::Loop& loop, Take take);
  ~Follower();
  Follower(const Follower&) = delete;
  Follower& operator=(const Follower&) = delete;

  /// The node has all up to there.
  void follow_from(std::uint64_t sequence);
  /// Whether what it needs next has been deleted, so that it must read the snapshot.
  [[nodiscard]] bool is_lost() const { return lost_; }
  [[nodiscard]] bool reaches_nats() const { return reason_.empty(); }
  /// Ends the waits that cannot be met.
  void tend();

  [[nodiscard]] std::uint64_t applied() const { return applied_; }
  void after(std::uint64_t sequence, std::function<void()> then);
  /// Calls `then` once the node has all that is in the log now, or is seen to be out of touch.
  void catch_up(const std::function<void()>& then);

  /// Why the node is out of touch; empty if it is not.
  [[nodiscard]] std::string failure() const;
  /// From the sending of the last probe to its coming back, or until now if that is overdue.
  [[nodiscard]] double lag_seconds() const;

 private:
  void read(std::uint64_t next);
  void probe();
  void stop_reading();
  void advance(std::uint64_t sequence);
  void release(net::Clock::time_point asked_before);

  const Streams& streams_;
  net::Loop& loop_;
  Take take_;
  Bus::Mailbox feed_;
  std::uint64_t applied_ = 0;
  std::multimap<std::uint64_t, std::function<void()>> waiters_;
  std::multimap<net::Clock::time_point, std::function<void()>> askers_;
  net::Clock::time_point current_;  ///< The node has all that was in the log by then.
  double lag_ = 0.0;
  std::string reason_;
  bool lost_ = false;

  std::atomic<std::uint64_t> head_ = 0;
  std::atomic<bool> reading_ = false;
  std::mutex mutex_;
  std::condition_variable wake_;
  bool demanded_ = false;
  bool stopping_ = false;
  std::thread reader_;
  std::thread prober_;
};

}  // namespace stillpoint::engine::cluster
