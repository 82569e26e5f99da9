#pragma once

#include <map>
#include <set>

#include "net/cluster/cluster_link.h"

namespace stillpoint::engine::cluster {

/// Tells the other nodes how many objects each owner has here, and adds up what they tell, so that quotas count the
/// whole world. Changes that several nodes make within a tick or two of each other can together exceed a quota.
class OwnerCounts {
 public:
  explicit OwnerCounts(ClusterLink& link) : link_(link) {}

  void on_changed(const std::string& owner) {
    if (!owner.empty()) changed_.insert(owner);
  }
  void receive(const std::string& sender, const wire::Holdings& message);
  /// Call it in every tick.
  void update();

 private:
  using Counts = server::Ownership::Counts;
  struct Report {
    std::map<std::string, Counts> owners;
    std::uint64_t heard = 0;
  };

  void set(Report& report, const std::string& owner, const Counts& counts);
  void clear(Report& report);

  ClusterLink& link_;
  std::set<std::string> changed_;
  std::map<std::string, Report> reports_;
  bool sends_all_ = true;
};

}  // namespace stillpoint::engine::cluster
