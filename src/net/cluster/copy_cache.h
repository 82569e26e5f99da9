#pragma once

#include <map>
#include <unordered_map>

#include "net/cluster/cluster_link.h"

namespace stillpoint::engine::cluster {

/// This node's copies of the objects that other nodes hold: those that its players can see, and those that its own
/// objects can touch across a border. It tells all nodes where those places are, and each sends what it holds there.
///
/// A copy whose source is in doubt, because its region or its home has changed or a message was lost, is removed unless
/// its holder confirms it within a few seconds.
class CopyCache {
 public:
  /// Objects that reach farther than this many meters are copied to every node.
  static constexpr double max_local_radius = 2000.0;

  explicit CopyCache(ClusterLink& link) : link_(link) {}

  /// Notes that this node needs the surroundings of an object or a player, for the next second or two. Returns whether
  /// it has them.
  bool want_around(const Object& object);
  /// Call it in every tick.
  void update();
  void receive(const std::string& sender, const wire::Copies& message,
               const std::function<bool(const ObjectId&)>& is_live);

  /// Makes an object in memory a copy. If it `expires`, its new holder must confirm it.
  void adopt(const Object& object, const Area& home, bool expires);
  /// Applies an object's row of the log to its copy, if there is one.
  void apply(const wire::Thing& message, const Area& home, std::uint64_t sequence);
  /// Call it when an object is no longer a copy, or has been removed.
  void forget(const ObjectId& id) { copies_.erase(id); }
  /// Puts the copies in a region in doubt, or removes them at once.
  void doubt(const Area& region);
  void remove_within(const Area& region, const std::function<bool(const ObjectId&)>& is_stale);

  [[nodiscard]] std::optional<Area> home_of(const ObjectId& id) const;
  [[nodiscard]] std::size_t size() const { return copies_.size(); }

 private:
  struct Copy {
    Area home;
    std::uint64_t after = 0;    ///< The record of the log that it is at least as new as.
    std::uint64_t expires = 0;  ///< The tick at which it is removed, or zero.
  };
  /// A cube of a grid, whose size grows with the speed of what is in it.
  struct Focus {
    Frame frame;
    double size = 0.0;
    std::array<double, 3> center{};
    bool sees = false;
    friend auto operator<=>(const Focus&, const Focus&) = default;
  };
  struct Wanted {
    std::uint64_t serial = 0;  ///< The first list of interests that had it.
    std::uint64_t tick = 0;
    bool is_inland = false;  ///< Whether it is so far inside one region that no other node's objects matter.
  };
  struct Source {
    std::uint32_t epoch = 0;
    std::uint64_t number = 0;
    std::uint64_t complete = 0;
  };

  [[nodiscard]] bool is_inland(const Focus& focus) const;
  void publish_interests();
  void apply(const std::string& sender, const wire::Row& row, std::uint64_t after, bool is_live);
  void remove(const ObjectId& id);
  void start_doubting(const ObjectId& id, Copy& copy);

  ClusterLink& link_;
  std::unordered_map<ObjectId, Copy, ObjectIdHash> copies_;
  std::deque<std::pair<std::uint64_t, ObjectId>> expiries_;
  std::map<Focus, Wanted> foci_;
  std::uint64_t serial_ = 0;
  bool must_publish_ = true;
  std::map<std::string, Source> sources_;
};

}  // namespace stillpoint::engine::cluster
