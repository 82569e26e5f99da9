#pragma once

#include <map>
#include <set>
#include <unordered_set>

#include "net/cluster/object_ownership.h"

namespace stillpoint::engine::cluster {

/// Sends other nodes copies of the objects that this node holds, where they have said that they need them. It is the
/// other end of `CopyCache`. The motion of each tick goes by `Zones` instead.
class CopyFeed {
 public:
  CopyFeed(ClusterLink& link, const ObjectOwnership& holdings) : link_(link), holdings_(holdings) {}

  void receive(const std::string& sender, const wire::Interests& message);
  void on_object_changed(const Object& object, Objects::Change change);
  /// Call it in every tick.
  void update();

  /// Returns whether another node has a copy of an object, or is about to get one.
  [[nodiscard]] bool is_copied(const ObjectId& id) const;

 private:
  struct Focus {
    Frame frame;
    std::array<double, 3> center{};
    double radius = 0.0;
    bool sees = false;

    [[nodiscard]] Position position() const { return Position{} + glm::dvec3(center[0], center[1], center[2]); }
    friend auto operator<=>(const Focus&, const Focus&) = default;
  };
  struct Subscriber {
    std::uint32_t epoch = 0;
    std::uint64_t number = 0;
    std::uint64_t serial = 0;
    std::uint64_t complete = 0;
    std::uint64_t heard = 0;  ///< The tick of its last interests.
    std::set<Focus> foci;
    std::unordered_set<ObjectId, ObjectIdHash> sent;
    std::set<ObjectId> due;  ///< The objects to look at, and to send whole if they are wanted.
  };

  /// Returns how far beyond a focus an object of this radius matters to it.
  [[nodiscard]] double range_of(const Focus& focus, double radius) const;
  [[nodiscard]] bool wants(const Subscriber& subscriber, const Object& object) const;
  /// Makes the objects due that a focus needs and the subscriber lacks.
  void scan(Subscriber& subscriber, const Focus& focus) const;
  void add_object(Subscriber& subscriber, const ObjectId& id, bool moved, wire::Copies& message);
  void send(const std::string& node, Subscriber& subscriber);

  ClusterLink& link_;
  const ObjectOwnership& holdings_;
  std::map<std::string, Subscriber> subscribers_;
  std::set<ObjectId> huge_;  ///< The objects that go to every node.
  std::unordered_set<ObjectId, ObjectIdHash> moved_;
};

}  // namespace stillpoint::engine::cluster
