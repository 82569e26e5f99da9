#pragma once

#include <unordered_map>

#include "net/cluster/estate.h"
#include "net/server/authoritative_world.h"

namespace stillpoint::engine::cluster {

/// Which region has each object, and handing objects over.
///
/// An object is of the region that holds the home in its last row of the log, and only that region writes its next. So
/// a row with a home in another region is a hand-over: one record, which every node reads in the same order. A fixed
/// object's home is where it is. A movable one is a ghost on all nodes but its region's, and on that too while it is
/// handed over.
class Borders {
 public:
  Borders(server::AuthoritativeWorld& authority, const Regions& regions, Estate& estate)
      : authority_(authority), regions_(regions), estate_(estate) {}

  [[nodiscard]] Area region_of(const Object& object) const { return regions_.holding(home_of(object)); }
  [[nodiscard]] bool is_departing(const ObjectId& id) const { return departing_.contains(id); }
  [[nodiscard]] std::size_t resident_count() const { return residents_.size(); }
  void add_homes(std::map<Area, std::vector<Area>>& by_region) const;

  /// A region's tenure has begun; it is closing; it has ended, and has put back these objects.
  void take_up(const Area& region);
  void lay_down(const Area& region);
  void give_up(const Area& region, const std::vector<ObjectId>& restored);

  /// Adds the row of an object that an order has made, changed or removed.
  void note_order(const Area& region, const ObjectId& id, Estate::Entry& entry);
  void note_move(const Object& object);
  /// After a tick's moves: hands over what has crossed a border, or is about to touch something across one.
  void patrol();
  /// Writes what has moved since the last time.
  void checkpoint();

  /// A row of the log. Unless it is this node's `own`, it is made so in the world; but a pose is not, if it is `stale`.
  void take(const wire::Row& row, bool own, const std::function<bool(const ObjectId&)>& stale);
  /// This node's own row of its hand-over has come back.
  void arrive(const ObjectId& id);

 private:
  struct Resident {
    Area home;
    Area region;
    std::uint64_t since = 0;  ///< The tick in which it came, or last had company.
  };

  [[nodiscard]] Area home_of(const Object& object) const;
  void add_object_row(const Object& object, const Area& home, bool moved, Estate::Entry& entry);
  void depart(const ObjectId& id, Estate::Entry& entry);
  void write_move(const Object& object, const Area& home);
  [[nodiscard]] std::vector<const Object*> company_of(const Object& object) const;
  void join(const Object& object, const Object& other);

  server::AuthoritativeWorld& authority_;
  const Regions& regions_;
  Estate& estate_;
  std::unordered_map<ObjectId, Area, ObjectIdHash> homes_;  ///< Of movable objects, as the log has them.
  std::unordered_map<ObjectId, Resident, ObjectIdHash> residents_;
  std::set<ObjectId> departing_;
  std::vector<ObjectId> stirred_;  ///< In this tick.
  std::set<ObjectId> moved_;       ///< Since the last checkpoint.
};

}  // namespace stillpoint::engine::cluster
