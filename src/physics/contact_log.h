#pragma once

#include <map>
#include <utility>

#include "physics/actor.h"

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
  void record_feet(const Actor& walker, double impulse, WorldTime time);

  /// Ends every touch that was not recorded at `time`, but for those whose two sides `is_dormant` says that of.
  template <class IsDormant>
  void close(WorldTime time, const IsDormant& is_dormant) {
    std::erase_if(entries_, [&](const auto& item) {
      const auto& [key, entry] = item;
      if (entry.seen == time || (is_dormant(key.first) && (!key.second || is_dormant(key.second)))) return false;
      if (!entry.event) return true;
      ContactEvent& event = events.emplace_back(*entry.event);
      event.began = false;
      event.time = time;
      event.impulse = 0.0;
      return true;
    });
  }

  std::vector<ContactEvent> events;

 private:
  using Key = std::pair<ObjectId, ObjectId>;
  struct Entry {
    std::vector<Contact> contacts;
    WorldTime seen{};
    std::optional<ContactEvent> event;  ///< The last place at which they touched.
  };

  static Key key_of(const ObjectId& first, const ObjectId& second);
  void note(Entry& entry, const ContactEvent& event);

  std::map<Key, Entry> entries_;
};

}  // namespace physics
}  // namespace stillpoint::engine
