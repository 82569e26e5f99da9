#pragma once

#include <functional>
#include <set>
#include <unordered_map>
#include <utility>

#include "world/physics/constraints.h"

namespace stillpoint::engine {

/// Reports that a contact began or ended.
struct ContactEvent {
  bool began = true;
  WorldTime time{};
  ObjectId first;
  ObjectId second;  ///< It is empty for the ground.
  Frame frame;
  Position position;
  glm::dvec3 normal{0.0};  ///< It points toward the first object.
  double impulse = 0.0;    ///< Along the normal, in newton seconds.
  bool trigger = false;    ///< Whether the second object is a trigger.
};

namespace physics {

/// Keeps contact manifolds from one step to the next, to warm-start the solver and to report when contacts begin and
/// end. Each step calls `warm_start` and `record` for its manifolds, and then `end_step`.
class ContactCache {
 public:
  /// Starts a manifold's points from the impulses of the last step. Without this, a stack would not come to rest.
  void warm_start(ContactManifold& manifold) const;

  /// Stores a solved manifold. Call it before the rigid bodies are moved.
  void record(const ContactManifold& manifold, WorldTime time);
  /// Records a contact that has no manifold: a walker's feet, a wheel, or an overlap with a trigger.
  void record(const ContactEvent& event);

  /// Ends every contact that was not recorded at `time`, unless `is_asleep` is true for both of its sides. Those
  /// contacts are set aside, and cost nothing until `reactivate` is called for either side.
  void end_step(WorldTime time, const std::function<bool(const ObjectId&)>& is_asleep);
  /// Restores the contacts that were set aside for an object. Call it when the object wakes, moves or is removed.
  /// Returns whether there were any.
  bool reactivate(const ObjectId& id);

  /// Events accumulate here until the owner clears them.
  std::vector<ContactEvent> events;

 private:
  using Key = std::pair<ObjectId, ObjectId>;
  struct KeyHash {
    std::size_t operator()(const Key& key) const { return key.first.serial * 0x9e3779b97f4a7c15 + key.second.serial; }
  };
  struct Entry {
    std::vector<ContactPoint> contacts;
    WorldTime seen{};                   ///< The last step in which the contact was recorded.
    std::optional<ContactEvent> event;  ///< The latest contact. It is empty while all points are only speculative.
  };

  void report(Entry& entry, const ContactEvent& event);

  std::unordered_map<Key, Entry, KeyHash> entries_;
  std::unordered_map<Key, Entry, KeyHash> sleeping_;
  std::set<Key> sleeping_keys_;  ///< The keys of `sleeping_` in both orders, to find them by either id.
};

}  // namespace physics
}  // namespace stillpoint::engine
