#pragma once

#include "net/cluster/local_node.h"
#include "net/protocol/riding.h"

namespace stillpoint::engine::cluster {

/// Sends each tick's movement to the nodes that can see or touch it, and moves this node's ghosts. These messages are
/// not stored, and the log corrects whatever is lost.
///
/// A node publishes the movement of its players, and of the objects that another node has a copy of, by zone, and
/// subscribes to the zones around its own players and objects. A zone is a cell that is more than twice as wide as the
/// distance from which its objects are visible. Objects are sorted into tiers by bounding radius. A larger tier has
/// larger zones, and the largest objects all share one zone.
class Zones {
 public:
  Zones(LocalNode& local, const Bus& bus);

  void on_object_changed(const Object& object, Objects::Change change);
  /// Applies the movement that has arrived. Call it before a tick's physics.
  void receive();
  /// Puts other nodes' players on what carries them. Call it after the physics.
  void place_riders();
  /// Sends this node's movement. Call it after the physics.
  void publish();
  /// Notes that a record has changed an object, so that moves which were sent before that record are ignored.
  void on_logged_change(const ObjectId& id, std::uint64_t sequence);

  /// Returns whether a ghost's moves are arriving, and so are newer than its pose in the log.
  [[nodiscard]] bool is_live(const ObjectId& id) const;
  [[nodiscard]] std::size_t count() const { return subscriptions_.size(); }

 private:
  /// A player or an object that this node moves.
  struct Mover {
    Area interest_cell;  ///< The node must receive the movement around this cell.
    Area zone;
    std::uint64_t published_tick = 0;
  };

  /// Returns the level of the quarters of a tier's zones, or nothing if the tier has a single zone.
  [[nodiscard]] std::optional<int> level_of(int body, std::size_t tier) const;
  [[nodiscard]] std::string subject_of(const Area& zone) const { return bus_.subject("moves." + zone.name()); }
  /// If `introduce` is set, a player's name is sent too, so that a node which does not know the player can create its
  /// ghost.
  void queue_move(const Object& object, bool introduce);
  void add(const Area& zone, const Object& object, bool introduce);
  void send(const Area& zone, wire::Moves& moves) const;
  void forget(const ObjectId& id);
  void count_interest(const Area& interest_cell, int step);
  [[nodiscard]] std::set<Area> zones_around(const Area& interest_cell) const;
  void update_subscriptions();
  void take_arrivals();
  void take(const wire::Moves& moves);
  void reckon();

  LocalNode& local_;
  const Bus& bus_;
  /// For each body, `level_of` for both tiers and the level of an object's interest cell.
  std::vector<std::array<int, 3>> levels_;

  std::unordered_map<ObjectId, Mover, ObjectIdHash> movers_;
  std::vector<ObjectId> moved_this_tick_;
  std::set<ObjectId> players_;
  std::map<Area, wire::Moves> outgoing_;

  std::map<Area, int> interest_cells_;             ///< The number of movers in each interest cell.
  std::map<Area, int> wanted_zones_{{Area(), 1}};  ///< The number of interest cells around each zone.
  std::set<Area> changed_zones_{Area()};
  std::map<Area, Bus::Subscription> subscriptions_;
  std::array<std::uint64_t, 2> arrivals_{};  ///< `Bus::arrivals` in the last two ticks, the later first.
  struct Ghost {
    std::shared_ptr<const server::TrackedObject> tracked;
    std::uint64_t tick = 0;
  };
  std::unordered_map<ObjectId, Ghost, ObjectIdHash> ghosts_;
  /// The record that last changed each object, in two generations, the newer first.
  std::array<std::unordered_map<ObjectId, std::uint64_t, ObjectIdHash>, 2> changes_;
  std::map<ObjectId, std::pair<protocol::Pose, WorldTime>>
      reckoned_;  ///< The last poses of fast ghosts, and their times.
  std::map<ObjectId, protocol::Ride> riders_;
  wire::Moves incoming_;
};

}  // namespace stillpoint::engine::cluster
