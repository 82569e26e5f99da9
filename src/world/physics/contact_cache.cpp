#include "world/physics/contact_cache.h"

#include <algorithm>
#include <tuple>

namespace stillpoint::engine::physics {
namespace {

ObjectId id_of(const RigidBody* rigid_body) { return rigid_body == nullptr ? ObjectId{} : rigid_body->id(); }

/// Returns the key of a contact: the older object comes first, and the ground, which has no id, comes second.
std::pair<ObjectId, ObjectId> key_of(const ObjectId& first, const ObjectId& second) {
  return second && second < first ? std::pair(second, first) : std::pair(first, second);
}

}  // namespace

void ContactCache::warm_start(ContactManifold& manifold) const {
  const auto entry = entries_.find(key_of(id_of(manifold.first), id_of(manifold.second)));
  if (entry == entries_.end()) return;
  for (const ContactPoint& old : entry->second.contacts) {
    // The impulse of an impact is not reused, because it would throw the two apart.
    if (old.approach_speed > 0.5) continue;
    const auto distance = [&](const ContactPoint& contact) { return glm::distance(contact.arm, old.arm); };
    const auto same = std::ranges::min_element(manifold.contacts, {}, distance);
    if (glm::dot(same->normal, old.normal) < 0.9 || same->swept) continue;
    same->impulse += old.impulse;
  }
}

void ContactCache::reactivate(const ObjectId& id) {
  for (auto link = sleeping_keys_.lower_bound({id, {}}); link != sleeping_keys_.end() && link->first == id;) {
    entries_.insert(sleeping_.extract(key_of(id, link->second)));
    sleeping_keys_.erase({link->second, id});
    link = sleeping_keys_.erase(link);
  }
}

void ContactCache::end_step(WorldTime time, const std::function<bool(const ObjectId&)>& is_asleep) {
  for (auto item = entries_.begin(); item != entries_.end();) {
    const auto& [key, entry] = *item;
    if (entry.seen == time) {
      ++item;
    } else if (is_asleep(key.first) && (!key.second || is_asleep(key.second))) {
      sleeping_keys_.insert(key);
      if (key.second) sleeping_keys_.emplace(key.second, key.first);
      sleeping_.insert(entries_.extract(item++));
    } else {
      if (entry.event) {
        ContactEvent& event = events.emplace_back(*entry.event);
        std::tie(event.began, event.time, event.impulse) = std::tuple(false, time, 0.0);
      }
      item = entries_.erase(item);
    }
  }
}

void ContactCache::report(Entry& entry, const ContactEvent& event) {
  if (!entry.event) events.push_back(event);
  entry.event = event;
}

void ContactCache::record(const ContactManifold& manifold, WorldTime time) {
  Entry& entry = entries_[key_of(id_of(manifold.first), id_of(manifold.second))];
  entry.seen = time;
  entry.contacts = manifold.contacts;
  const auto strength = [](const ContactPoint& contact) { return std::pair(contact.impulse, -contact.separation); };
  const ContactPoint& strongest = *std::ranges::max_element(manifold.contacts, {}, strength);
  if (manifold.total_impulse <= 0.0 && strongest.separation > 0.0) return;
  const Object& object = *manifold.first->object;
  // A swept contact acts through the center of the smaller shape, so only the larger shape's arm locates it.
  const bool on_second = strongest.swept && strongest.arm == glm::dvec3(0.0);
  const Object& struck = on_second ? *manifold.second->object : object;
  const Position position =
      struck.motion.position + (struck.center_offset() + (on_second ? strongest.other_arm : strongest.arm));
  report(entry, {true, time, object.id, id_of(manifold.second), object.frame, position, strongest.normal,
                 manifold.total_impulse});
}

void ContactCache::record_support(const RigidBody& walker, double impulse, WorldTime time) {
  const Object& object = *walker.object;
  Entry& entry = entries_[key_of(object.id, walker.support)];
  entry.seen = time;
  report(entry, {true, time, object.id, walker.support, object.frame, object.motion.position, walker.up(), impulse});
}

}  // namespace stillpoint::engine::physics
