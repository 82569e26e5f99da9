#include "physics/contact_log.h"

#include <algorithm>

namespace stillpoint::engine::physics {
namespace {

ObjectId id_of(const Actor* actor) { return actor == nullptr ? ObjectId{} : actor->object->id; }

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

void ContactLog::note(Entry& entry, const ContactEvent& event) {
  if (!entry.event) events.push_back(event);
  entry.event = event;
}

void ContactLog::record(const Pair& pair, WorldTime time) {
  Entry& entry = entries_[key_of(id_of(pair.first), id_of(pair.second))];
  entry.contacts = pair.contacts;
  entry.seen = time;
  double impulse = 0.0;
  for (const Contact& contact : pair.contacts) impulse += contact.impulse;
  const Contact& main = *std::ranges::max_element(
      pair.contacts, {}, [](const Contact& contact) { return std::pair(contact.impulse, -contact.gap); });
  if (impulse <= 0.0 && main.gap > 0.0) return;
  const Object& object = *pair.first->object;
  const glm::dvec3 arm = main.ahead ? pair.first->travel - main.normal * pair.first->solid.inner_radius() : main.arm;
  note(entry, {true, time, object.id, id_of(pair.second), object.frame, object.motion.position + (object.lift() + arm),
               main.normal, impulse});
}

void ContactLog::record_feet(const Actor& walker, double impulse, WorldTime time) {
  const Object& object = *walker.object;
  Entry& entry = entries_[key_of(object.id, walker.support)];
  entry.seen = time;
  const glm::dvec3 up = object.motion.rotation * glm::dvec3(0.0, 0.0, 1.0);
  note(entry, {true, time, object.id, walker.support, object.frame, object.motion.position, up, impulse});
}

}  // namespace stillpoint::engine::physics
