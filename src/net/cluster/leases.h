#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "net/cluster/regions.h"
#include "net/cluster/streams.h"
#include "net/transport/websocket.h"

namespace stillpoint::engine::cluster {

/// Takes, renews and passes on a node's leases, on a thread of its own.
///
/// A lease is a key with its node's name. It has no time to live, since no two clocks need then agree: its holder
/// counts from before each renewal, and another node from when it first saw that revision.
class Leases {
 public:
  static constexpr std::chrono::milliseconds term{3000};

  Leases(const Streams& streams, std::string node);
  ~Leases();
  Leases(const Leases&) = delete;
  Leases& operator=(const Leases&) = delete;

  struct Plan {
    std::set<Area> held;
    std::map<Area, bool> orphans;  ///< With whether this node has the first claim.
    std::set<std::string> alive;
    std::map<Area, std::string> gifts;  ///< To whom; to "" for anyone.
  };
  /// Unless a plan comes every second, nothing is renewed: the node has hung.
  void follow(Plan plan);

  /// Until when a region is this node's, if that is under this tenure.
  [[nodiscard]] net::Clock::time_point until(const Area& region, const std::string& tenure) const;
  [[nodiscard]] bool has_gifts() const;

 private:
  struct Lease {
    std::uint64_t revision = 0;
    net::Clock::time_point since;  ///< When that was written by this node, or first seen.
    net::Clock::time_point fenced;
  };
  struct Term {
    std::string tenure;
    net::Clock::time_point until;
  };

  void run();
  /// Gives whether it was written.
  bool write(const Area& region, const std::string& value);
  void renew(const Area& region);
  void claim(const Area& region, bool first, const Plan& plan);

  const Streams& streams_;
  std::string node_;
  std::map<Area, Lease> leases_;  ///< The thread's own.

  mutable std::mutex mutex_;
  std::condition_variable wake_;
  Plan plan_;
  net::Clock::time_point planned_;
  std::map<Area, Term> terms_;
  bool giving_ = false;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace stillpoint::engine::cluster
