#pragma once

#include <deque>

#include "net/cluster/object_ownership.h"

namespace stillpoint::engine::cluster {

/// Brings objects into the regions that this node holds: all of a region's when its term begins, and then those that
/// the log hands over. A region is read on another thread, and is taken in a little at a time, so that no tick waits.
class RegionLoader {
 public:
  RegionLoader(ClusterLink& link, ObjectOwnership& holdings, CopyCache& copies)
      : link_(link), holdings_(holdings), copies_(copies) {}

  /// Notes which areas a record of the log has objects of. Call it for every record, even while the node starts.
  void index(const wire::Record& record, std::uint64_t sequence);
  /// Forgets the records that a snapshot includes.
  void on_snapshot(std::uint64_t through);

  /// Applies an object's row of the log. If this node has written it, `own` is the region that did.
  void apply(const wire::Row& row, std::uint64_t sequence, const std::optional<Area>& own);

  /// Starts to load a region whose term has begun.
  void begin(const Area& region);
  void cancel(const Area& region) { loads_.erase(region); }

  /// Is called with the reason if a region cannot be read.
  std::function<void(const Area&, const std::string&)> on_failure;

 private:
  struct Load {
    std::map<std::string, wire::Thing> objects;
    std::vector<wire::Thing> arrivals;  ///< What the log has handed over in the meantime.
  };
  struct Logged {
    std::uint64_t sequence;
    std::vector<std::pair<std::uint64_t, std::uint64_t>> keys;  ///< Ranges of `Area::key`.
  };

  void take_slice(const Area& region, const std::weak_ptr<Load>& weak);

  ClusterLink& link_;
  ObjectOwnership& holdings_;
  CopyCache& copies_;
  std::deque<Logged> logged_;
  std::map<Area, std::shared_ptr<Load>> loads_;
};

}  // namespace stillpoint::engine::cluster
