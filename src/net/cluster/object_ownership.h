#pragma once

#include <unordered_map>

#include "net/cluster/log_writer.h"
#include "net/server/local_world.h"

namespace stillpoint::engine::cluster {

/// Tracks which region owns each object, and hands objects over between regions.
///
/// An object's home is a small area that its last row in the log names, or, for a fixed object, the area that it is in.
/// The region that contains the home owns the object, and only that region writes its next row. So a handover is one
/// record with a home in another region, which every node reads in the same order.
///
/// A movable object is a resident of its region's node, which simulates it, and a ghost on every other node. During a
/// handover it is a ghost everywhere.
class ObjectOwnership {
 public:
  ObjectOwnership(const server::LocalWorld& local, const Regions& regions, LogWriter& writer)
      : local_(local), regions_(regions), writer_(writer) {}

  [[nodiscard]] Area region_of(const Object& object) const { return regions_.region_containing(home_of(object)); }
  /// Returns the node that may move an object.
  [[nodiscard]] const std::string& node_of(const Object& object) const {
    return regions_.holder(region_of(object)).node;
  }
  [[nodiscard]] bool is_departing(const ObjectId& id) const { return departing_.contains(id); }
  [[nodiscard]] std::size_t resident_count() const { return residents_.size(); }
  /// Adds the home of each resident to the list of its region.
  void add_homes(std::map<Area, std::vector<Area>>& by_region) const;

  /// Starts to simulate the objects of a region whose term has begun.
  void acquire_region(const Area& region);
  /// Writes the latest poses and stops simulating a region's objects, before its term is closed.
  void prepare_release(const Area& region);
  /// Turns a region's residents into ghosts, and also the objects that a rollback has `restored`.
  void release_region(const Area& region, const std::vector<ObjectId>& restored);

  /// Adds to `entry` the row of an object that a command has added, changed or removed.
  void add_command_row(const Area& region, const ObjectId& id, LogWriter::Entry& entry);
  void on_object_moved(const Object& object);
  /// Hands over the objects that have crossed a border in this tick, or are about to touch an object across one.
  void hand_over_moved();
  /// Writes the residents that have moved since the last checkpoint.
  void checkpoint();

  /// Applies an object's row of the log. The world is changed only if the row is not this node's `own`. A row that only
  /// moves a ghost within its region is skipped if `stale` says that the node has a newer pose.
  void apply(const wire::Row& row, bool own, const std::function<bool(const ObjectId&)>& stale);
  /// Makes an object a resident if this node holds the region of its home.
  void arrive(const ObjectId& id);

 private:
  struct Resident {
    Area home;
    Area region;
    std::uint64_t since = 0;  ///< The tick in which the object arrived, or was last close to another.
  };

  [[nodiscard]] Area home_of(const Object& object) const;
  void add_object_row(const Object& object, const Area& home, bool moved, LogWriter::Entry& entry);
  void depart(const ObjectId& id, LogWriter::Entry& entry);
  void write_move(const Object& object, const Area& home);
  [[nodiscard]] std::vector<const Object*> collision_candidates(const Object& object) const;
  void colocate(const Object& object, const Object& other);

  server::LocalWorld local_;
  const Regions& regions_;
  LogWriter& writer_;
  /// The homes of movable objects, according to the log.
  std::unordered_map<ObjectId, Area, ObjectIdHash> homes_;
  std::unordered_map<ObjectId, Resident, ObjectIdHash> residents_;
  std::set<ObjectId> departing_;
  std::vector<ObjectId> moved_this_tick_;
  std::set<ObjectId> moved_;  ///< The residents that have moved since the last checkpoint.
};

}  // namespace stillpoint::engine::cluster
