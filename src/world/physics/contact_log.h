#pragma once

#include <functional>
#include <map>
#include <set>
#include <utility>

#include "world/physics/rigid_body.h"

namespace stillpoint::engine {

/// Two things began to touch, or ceased to.
struct ContactEvent {
  bool began = true;
  WorldTime time{};
  ObjectId first;
  ObjectId second;  ///< None for the ground.
  Frame frame;
  Position position;
  glm::dvec3 normal{0.0};  ///< Toward the first.
  double impulse = 0.0;    ///< Along the normal, in newton seconds.
};

namespace physics {

/// What touches what, from one step to the next.
class ContactLog {
 public:
  /// Starts a pair's contacts from the impulses that they had in the last step, which is what holds a stack still.
  void recall(Pair& pair) const;

  /// After the solver, and before anything has moved.
  void record(const Pair& pair, WorldTime time);
  /// For feet, which touch with no contact in the solver.
  void record_feet(const RigidBody& walker, double impulse, WorldTime time);

  /// Ends every touch that was not recorded at `time`, but for those whose two sides `is_dormant` says that of.
  /// Those are set aside, and cost nothing until one side is roused.
  void close(WorldTime time, const std::function<bool(const ObjectId&)>& is_dormant);
  /// For an object that wakes, moves or goes.
  void rouse(const ObjectId& id);

  std::vector<ContactEvent> events;

 private:
  using Key = std::pair<ObjectId, ObjectId>;
  struct Entry {
    std::vector<Contact> contacts;
    WorldTime seen{};
    std::optional<ContactEvent> event;  ///< The last place at which they touched.
  };

  static Key key_of(const ObjectId& first, const ObjectId& second);
  Entry& see(const Key& key, WorldTime time);
  void note(Entry& entry, const ContactEvent& event);

  std::map<Key, Entry> entries_;
  std::map<Key, Entry> dormant_;
  std::set<Key> sleepers_;  ///< The keys of those, both ways round.
};

}  // namespace physics
}  // namespace stillpoint::engine
