#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "net/cluster/regions.h"
#include "net/cluster/streams.h"
#include "net/transport/websocket.h"

namespace stillpoint::engine::cluster {

/// Claims, renews and transfers a node's leases, on a thread of its own.
///
/// A lease is a key whose value is its holder's name. It has no expiry time in NATS, so no two clocks need to agree:
/// the holder counts from just before each renewal, and another node counts from when it first saw that revision, which
/// is later.
class Leases {
 public:
  static constexpr std::chrono::milliseconds lease_duration{3000};

  Leases(const Streams& streams, std::string node);

  /// What the node wants done with the leases.
  struct Plan {
    std::set<Area> held;
    std::map<Area, bool> orphans;  ///< The regions to claim, each with whether this node has the first claim.
    std::set<std::string> alive;
    std::map<Area, std::string> transfers;  ///< The successor for each region, or "" for any node.
  };
  /// Nothing is renewed unless this is called every second, so that a node which hangs loses its leases.
  void set_plan(Plan plan);

  /// Returns when this node's lease of a region expires. The time is in the past unless the lease is for this term.
  [[nodiscard]] net::Clock::time_point until(const Area& region, const std::string& term) const;
  /// Returns the record of the changes with which this node's latest term of a region began.
  [[nodiscard]] std::uint64_t fence_of(const Area& region) const;
  [[nodiscard]] bool has_transfers() const;

 private:
  struct Lease {
    std::uint64_t revision = 0;
    net::Clock::time_point since;   ///< When this node wrote that revision, or first saw it.
    net::Clock::time_point fenced;  ///< When this node appended the record that announces its term.
  };
  struct Grant {
    std::string term;
    net::Clock::time_point until;
    std::uint64_t fence = 0;
  };

  void run(const std::stop_token& stop);
  /// Returns false if another node has written the lease since this node read it.
  bool write(const Area& region, const std::string& value);
  void renew(const Area& region);
  /// Takes a lease if it is free or has expired, appends an empty record to the region's changes, and then announces
  /// the new term in the log. Both records are fences: they make the previous holder's later writes fail their
  /// compare-and-set.
  void claim(const Area& region, bool first, const Plan& plan);

  const Streams& streams_;
  std::string node_;
  std::map<Area, Lease> leases_;  ///< Only the thread uses this. The mutex guards the members below.

  mutable std::mutex mutex_;
  std::condition_variable_any wake_;
  Plan plan_;
  net::Clock::time_point planned_;
  std::map<Area, Grant> grants_;
  bool transferring_ = false;
  bool urgent_ = false;  ///< Whether the plan cannot wait for the next round.
  std::jthread thread_;
};

}  // namespace stillpoint::engine::cluster
