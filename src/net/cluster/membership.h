#pragma once

#include <cluster.pb.h>

#include "net/cluster/regions.h"
#include "net/transport/websocket.h"

namespace stillpoint::engine::cluster {

/// Tracks which nodes are alive, by their heartbeats, and suggests who should hold each region. It only advises: the
/// leases decide.
class Membership {
 public:
  explicit Membership(std::string self) : self_(std::move(self)) {}

  /// Call it for this node's own heartbeats too.
  void on_heartbeat(const wire::Heartbeat& heartbeat, net::Clock::time_point now);
  void remove_silent(net::Clock::time_point now);
  /// Call it when a region has split or has a new holder.
  void on_regions_changed() { orphans_.reset(); }

  struct Member {
    wire::Heartbeat heartbeat;
    net::Clock::time_point last_heard;
  };
  [[nodiscard]] const std::map<std::string, Member>& members() const { return members_; }
  [[nodiscard]] bool is_alive(const std::string& node) const { return members_.contains(node); }

  /// Returns the regions that no live node reports holding, each with whether this node has the first claim.
  [[nodiscard]] const std::map<Area, bool>& orphans(const Regions& regions) const;
  /// Returns the regions that this node should transfer, each with its successor. A node that is leaving transfers all
  /// of them, to "" if it is the last. Otherwise only the most loaded node transfers regions, to the least loaded, and
  /// only if that evens out the two loads.
  [[nodiscard]] std::map<Area, std::string> transfers() const;

 private:
  std::string self_;
  std::map<std::string, Member> members_;
  /// A cache that lasts until the members or the regions change.
  mutable std::optional<std::map<Area, bool>> orphans_;
};

}  // namespace stillpoint::engine::cluster
