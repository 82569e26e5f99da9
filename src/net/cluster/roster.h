#pragma once

#include <cluster.pb.h>

#include "net/cluster/regions.h"
#include "net/transport/websocket.h"

namespace stillpoint::engine::cluster {

/// The nodes that are alive, by their beats, and who should have which region. It only advises: leases decide.
class Roster {
 public:
  explicit Roster(std::string self) : self_(std::move(self)) {}

  /// This node's own too.
  void hear(const wire::Beat& beat, net::Clock::time_point now);
  void forget_silent(net::Clock::time_point now);
  /// A region has split, or has another holder.
  void note_regions() { orphans_.reset(); }

  struct Member {
    wire::Beat beat;
    net::Clock::time_point heard;
  };
  [[nodiscard]] const std::map<std::string, Member>& members() const { return members_; }
  [[nodiscard]] bool is_alive(const std::string& node) const { return members_.contains(node); }

  /// The regions that no living node says it holds, each with whether this one should take it first.
  [[nodiscard]] const std::map<Area, bool>& orphans(const Regions& regions) const;
  /// Which of its regions this node should give to whom: all if it is leaving, and then to "" if no one else is there.
  /// Otherwise only the most loaded gives, to the least, and only what makes the two more even.
  [[nodiscard]] std::map<Area, std::string> gifts() const;

 private:
  std::string self_;
  std::map<std::string, Member> members_;
  mutable std::optional<std::map<Area, bool>> orphans_;  ///< Until the members or the regions change.
};

}  // namespace stillpoint::engine::cluster
