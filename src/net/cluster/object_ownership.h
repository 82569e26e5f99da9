#pragma once

#include <set>
#include <unordered_map>
#include <unordered_set>

#include "net/cluster/copy_cache.h"

namespace stillpoint::engine::cluster {

/// Tracks the objects of the regions that this node holds, and hands objects over between regions.
///
/// An object's home is a small area that its last row names, or, for a fixed object, the area that it is in. The region
/// that contains the home owns the object, and only that region writes its next row. So a handover is one record with a
/// home in another region. That record goes to the log, which every node reads in the same order.
///
/// A movable object is a resident of its region's node, which simulates it. During a handover it is a ghost everywhere.
class ObjectOwnership {
 public:
  ObjectOwnership(ClusterLink& link, CopyCache& copies) : link_(link), copies_(copies) {}

  [[nodiscard]] static bool holds(const Object& object) { return !object.network.copy && !object.network.player; }
  /// The object may be held here, or be a copy.
  [[nodiscard]] Area home_of(const Object& object) const;
  /// Returns whether a region of this node has an object that it can change now.
  [[nodiscard]] bool is_in(const ObjectId& id, const Area& region) const;
  /// Returns whether this node answers for an object to a node that has read the log up to a record.
  [[nodiscard]] bool answers_for(const Object& object, std::uint64_t after) const;

  /// Returns whether an object's handover from a region of this node is yet to be written.
  [[nodiscard]] bool is_departing(const ObjectId& id) const {
    return departures_.contains(id) && departures_.at(id) == UINT64_MAX;
  }

  [[nodiscard]] std::size_t resident_count() const { return residents_.size(); }
  [[nodiscard]] std::size_t handovers() const { return handovers_; }
  [[nodiscard]] std::size_t count_in(const Area& region) const;
  /// Adds the home of each resident to the list of its region.
  void add_homes(std::map<Area, std::vector<Area>>& by_region) const;
  /// Adds the homes of one in every `stride` of a region's objects.
  void add_sample(const Area& region, std::size_t stride, std::vector<Area>& homes) const;

  /// Takes an object that was loaded, or that the log has brought, into a region of this node.
  void take(const wire::Thing& message, const Area& home, const Area& region);
  /// Lets the residents of a region move, once all of its objects have been taken.
  void start_region(const Area& region);
  /// Writes the latest poses and stops simulating a region's objects, before its term is closed.
  void prepare_release(const Area& region);
  /// Turns a region's objects into copies, and also the objects that a rollback has `restored`.
  void release_region(const Area& region, const std::vector<ObjectId>& restored);

  /// Adds to `entry` the row of an object that a command has added, changed or removed.
  void add_command_row(const Area& region, const ObjectId& id, LogWriter::Entry& entry);
  /// Call it when this node's handover of an object comes back through the log.
  void on_logged(const ObjectId& id, std::uint64_t sequence);
  void on_object_moved(const Object& object);
  /// Starts the residents whose surroundings have come, and hands over those that have crossed a border in this tick or
  /// are about to touch an object across one.
  void update();
  /// Writes the residents that have moved since the last checkpoint.
  void checkpoint();

  /// Is called when an object has come to be held here, or has ceased to be.
  std::function<void(const Object&)> on_holder_changed;

 private:
  struct Resident {
    Area home;
    Area region;
    std::uint64_t since = 0;  ///< The tick in which the object arrived, or was last close to another.
  };

  void add_object_row(const Object& object, const Area& home, bool moved, LogWriter::Entry& entry);
  void settle(const Object& object, const Area& home, const Area& region);
  void give_up(const Object& object, const Area& home, bool expires);
  void depart(const Object& object, const Area& region, const Area& home, LogWriter::Entry& entry);
  void write_move(const Object& object, const Area& home);
  [[nodiscard]] std::vector<const Object*> collision_candidates(const Object& object) const;
  void colocate(const Object& object, const Object& other);
  void hand_over_moved();

  ClusterLink& link_;
  CopyCache& copies_;
  std::map<Area, std::unordered_set<ObjectId, ObjectIdHash>> members_;
  std::unordered_map<ObjectId, Resident, ObjectIdHash> residents_;
  std::set<ObjectId> waiting_;  ///< The residents that stay ghosts until what they may rest on has been copied.
  /// The objects that have left lately, each with the record of its handover, or the greatest number until that is
  /// written.
  std::map<ObjectId, std::uint64_t> departures_;
  std::size_t handovers_ = 0;
  std::vector<ObjectId> moved_this_tick_;
  std::set<ObjectId> moved_;  ///< The residents that have moved since the last checkpoint.
};

}  // namespace stillpoint::engine::cluster
