#include "world/physics/contact_cache.h"

#include <algorithm>
#include <tuple>

namespace stillpoint::engine::physics {
namespace {

/// Returns the key of a contact: the older object comes first, and the ground, which has no id, comes second.
std::pair<ObjectId, ObjectId> key_of(const ObjectId& first, const ObjectId& second) {
  return second && second < first ? std::pair(second, first) : std::pair(first, second);
}

}  // namespace

void ContactCache::warm_start(ContactManifold& manifold) const {
  const auto entry = entries_.find(key_of(manifold.first_id, manifold.second_id));
  if (entry == entries_.end()) return;
  for (const ContactPoint& old : entry->second.contacts) {
    // The impulse of an impact is not reused, because it would throw the two apart.
    if (old.approach_speed > 0.5 || old.impulse == 0.0) continue;
    const auto distance = [&](const ContactPoint& contact) { return glm::distance(contact.arm, old.arm); };
    const auto same = std::ranges::min_element(manifold.contacts, {}, distance);
    if (glm::dot(same->normal, old.normal) < 0.9 || same->swept) continue;
    same->impulse += old.impulse;
    same->friction_impulse += old.friction_impulse;
  }
}

bool ContactCache::reactivate(const ObjectId& id) {
  const std::size_t before = sleeping_.size();
  for (auto link = sleeping_keys_.lower_bound({id, {}}); link != sleeping_keys_.end() && link->first == id;) {
    entries_.insert(sleeping_.extract(key_of(id, link->second)));
    sleeping_keys_.erase({link->second, id});
    link = sleeping_keys_.erase(link);
  }
  return sleeping_.size() < before;
}

void ContactCache::end_step(WorldTime time, const std::function<bool(const ObjectId&)>& is_asleep) {
  const std::size_t first_ended = events.size();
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
  std::ranges::sort(std::span(events).subspan(first_ended), {},
                    [](const ContactEvent& event) { return key_of(event.first, event.second); });
}

void ContactCache::report(Entry& entry, const ContactEvent& event) {
  if (!entry.event) events.push_back(event);
  entry.event = event;
}

void ContactCache::record(const ContactManifold& manifold, WorldTime time) {
  Entry& entry = entries_[key_of(manifold.first_id, manifold.second_id)];
  entry.seen = time;
  entry.contacts = manifold.contacts;
  const auto strength = [](const ContactPoint& contact) { return std::pair(contact.impulse, -contact.separation); };
  const ContactPoint& strongest = *std::ranges::max_element(manifold.contacts, {}, strength);
  if (manifold.total_impulse <= 0.0 && strongest.separation > 1e-4) return;
  report(entry, {true, time, manifold.first_id, manifold.second_id, manifold.first->frame(),
                 manifold.first->motion().position + strongest.place, strongest.normal, manifold.total_impulse});
}

void ContactCache::record(const ContactEvent& event) {
  Entry& entry = entries_[key_of(event.first, event.second)];
  entry.seen = event.time;
  report(entry, event);
}

}  // namespace stillpoint::engine::physics
