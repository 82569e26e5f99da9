#include "world/physics/contact_log.h"

#include <algorithm>
#include <tuple>

namespace stillpoint::engine::physics {
namespace {

ObjectId id_of(const RigidBody* actor) { return actor == nullptr ? ObjectId{} : actor->object->id; }

}  // namespace

ContactLog::Key ContactLog::key_of(const ObjectId& first, const ObjectId& second) {
  return second && second < first ? Key{second, first} : Key{first, second};
}

void ContactLog::recall(Pair& pair) const {
  const auto entry = entries_.find(key_of(id_of(pair.first), id_of(pair.second)));
  if (entry == entries_.end()) return;
  for (const Contact& old : entry->second.contacts) {
    // An impact is over, and its impulse would throw the two apart.
    if (old.closing > 0.5) continue;
    const auto distance = [&](const Contact& contact) { return glm::distance(contact.arm, old.arm); };
    const auto same = std::ranges::min_element(pair.contacts, {}, distance);
    if (glm::dot(same->normal, old.normal) < 0.9 || same->ahead) continue;
    same->impulse += old.impulse;
  }
}

ContactLog::Entry& ContactLog::see(const Key& key, WorldTime time) {
  Entry& entry = entries_[key];
  entry.seen = time;
  return entry;
}

void ContactLog::rouse(const ObjectId& id) {
  for (auto link = sleepers_.lower_bound({id, {}}); link != sleepers_.end() && link->first == id;) {
    entries_.insert(dormant_.extract(key_of(id, link->second)));
    sleepers_.erase({link->second, id});
    link = sleepers_.erase(link);
  }
}

void ContactLog::close(WorldTime time, const std::function<bool(const ObjectId&)>& is_dormant) {
  for (auto item = entries_.begin(); item != entries_.end();) {
    const auto& [key, entry] = *item;
    if (entry.seen == time) {
      ++item;
    } else if (is_dormant(key.first) && (!key.second || is_dormant(key.second))) {
      sleepers_.insert(key);
      if (key.second) sleepers_.emplace(key.second, key.first);
      dormant_.insert(entries_.extract(item++));
    } else {
      if (entry.event) {
        ContactEvent& event = events.emplace_back(*entry.event);
        std::tie(event.began, event.time, event.impulse) = std::tuple(false, time, 0.0);
      }
      item = entries_.erase(item);
    }
  }
}

void ContactLog::note(Entry& entry, const ContactEvent& event) {
  if (!entry.event) events.push_back(event);
  entry.event = event;
}

void ContactLog::record(const Pair& pair, WorldTime time) {
  Entry& entry = see(key_of(id_of(pair.first), id_of(pair.second)), time);
  entry.contacts = pair.contacts;
  const Contact& main = *std::ranges::max_element(
      pair.contacts, {}, [](const Contact& contact) { return std::pair(contact.impulse, -contact.gap); });
  if (pair.blow <= 0.0 && main.gap > 0.0) return;
  const Object& object = *pair.first->object;
  // A contact ahead has its true arm only on the larger of the two.
  const bool on_second = main.ahead && main.arm == glm::dvec3(0.0);
  const Object& struck = on_second ? *pair.second->object : object;
  const Position position = struck.motion.position + (struck.lift() + (on_second ? main.other_arm : main.arm));
  note(entry, {true, time, object.id, id_of(pair.second), object.frame, position, main.normal, pair.blow});
}

void ContactLog::record_feet(const RigidBody& walker, double impulse, WorldTime time) {
  const Object& object = *walker.object;
  Entry& entry = see(key_of(object.id, walker.support), time);
  const glm::dvec3 up = object.motion.rotation * glm::dvec3(0.0, 0.0, 1.0);
  note(entry, {true, time, object.id, walker.support, object.frame, object.motion.position, up, impulse});
}

}  // namespace stillpoint::engine::physics
