#include "world/scene/objects.h"

#include <algorithm>

#include "base/errors.h"
#include "base/keep_least.h"
#include "world/collision/convex_pair.h"

namespace stillpoint::engine {
namespace {

ObjectIndex::Entry entry_of(const Object& object) {
  return {object.id, object.motion.position, object.bounding_radius(), object.mobility == Mobility::fixed};
}

}  // namespace

bool overlap(const Object& first, const Object& second, const glm::dvec3& offset, double gap) {
  bool found = false;
  first.for_each_convex({}, offset, {}, second.bounding_radius() + gap, [&](const Convex& own) {
    if (found) return;
    second.for_each_convex(offset, own.center, {}, own.outer_radius() + gap,
                           [&](const Convex& other) { found = found || closest_points(own, other).separation < gap; });
  });
  return found;
}

Object& Objects::add(Object object) {
  if (object.id && objects_.contains(object.id)) throw_error("there is an object {} already", text_of(object.id));
  if (!object.id) object.id = {last_.issuer, last_.serial + 1};
  last_.serial = std::max(last_.serial, object.id.serial);
  for (const Joint& joint : object.joints) last_.serial = std::max(last_.serial, joint.number);
  indexes_[object.frame].insert(entry_of(object));
  const ObjectId id = object.id;
  Object& added = objects_.emplace_hint(objects_.end(), id, std::move(object))->second;
  if (!added.lights.empty()) lit_.insert(id);
  notify(added, Change::added);
  return added;
}

void Objects::notify(const Object& object, Change change) const {
  for (ObjectLog* log : logs) log->record(object.id, change);
  if (observer) observer(object, change);
}

void Objects::remove_from_index(const Object& object) {
  const auto index = indexes_.find(object.frame);
  index->second.erase(entry_of(object));
  if (index->second.empty()) indexes_.erase(index);
}

void Objects::remove(const ObjectId& id) {
  notify(at(id), Change::removed);
  remove_from_index(at(id));
  lit_.erase(id);
  objects_.erase(objects_.find(id));
}

const Object* Objects::find(const ObjectId& id) const {
  const auto found = objects_.find(id);
  return found == objects_.end() ? nullptr : &found->second;
}

const Object& Objects::at(const ObjectId& id) const {
  if (const Object* const object = find(id)) return *object;
  throw_error<NotFound>("there is no object {}: it was removed, or is of another world", text_of(id));
}

void Objects::move(Object& object, Frame frame, const Position& position) {
  if (frame == object.frame) {
    indexes_.at(frame).move(entry_of(object), position);
  } else {
    remove_from_index(object);
    ObjectIndex::Entry entry = entry_of(object);
    entry.position = position;
    indexes_[frame].insert(entry);
  }
  object.frame = frame;
  object.motion.position = position;
  notify(object, Change::moved);
}

void Objects::replace(Object object) {
  lit_.erase(at(object.id).id);
  if (!object.lights.empty()) lit_.insert(object.id);
  Object& old = at(object.id);
  // An observer keeps accounts of objects by their properties, so it sees one go and the other come.
  notify(old, Change::removed);
  remove_from_index(old);
  old = std::move(object);
  indexes_[old.frame].insert(entry_of(old));
  notify(old, Change::added);
}

void Objects::set_data(const ObjectId& id, std::string_view data) {
  check_data(data);
  at(id).data = data;
  notify_changed(at(id));
}

void Objects::set_secret(const ObjectId& id, std::string_view secret) {
  check_data(secret);
  at(id).secret = secret;
  notify_changed(at(id));
}

std::vector<Objects::Neighbor> Objects::within(const Ephemeris& ephemeris, Frame frame, const Position& center,
                                               double radius) const {
  std::vector<Neighbor> found;
  for (const auto& [other, index] : indexes_) {
    if (!ephemeris.share_space(frame, other)) continue;
    const Position seen = ephemeris.convert({center}, frame, other).position;
    index.for_each_overlapping(seen, radius, [&](const ObjectIndex::Entry& entry, const glm::dvec3& offset) {
      if (glm::length(offset) <= radius || at(entry.id).signed_distance(-offset, radius).distance <= radius)
        found.push_back({glm::length(offset), entry.id});
      return true;
    });
  }
  std::ranges::sort(found);
  return found;
}

std::vector<ObjectId> Objects::overlapping(const Ephemeris& ephemeris, Object probe) const {
  const Frame frame = probe.frame;
  const Motion motion = probe.motion;
  std::vector<ObjectId> found;
  for (const auto& [other_frame, index] : indexes_) {
    if (!ephemeris.share_space(frame, other_frame)) continue;
    probe.motion = ephemeris.convert(motion, frame, other_frame);
    const auto visit = [&](const ObjectIndex::Entry& entry, const glm::dvec3& offset) {
      const Object& other = at(entry.id);
      if (other.filter.is_in(probe.filter.collides_with) && overlap(probe, other, offset)) found.push_back(entry.id);
      return true;
    };
    index.for_each_overlapping(probe.motion.position, probe.bounding_radius(), visit);
  }
  std::ranges::sort(found);
  return found;
}

std::vector<Objects::Neighbor> Objects::nearest(const Ephemeris& ephemeris, Frame frame, const Position& center,
                                                double radius, std::size_t count) const {
  std::vector<Neighbor> heap;
  for (const auto& [other, index] : indexes_) {
    if (count == 0 || !ephemeris.share_space(frame, other)) continue;
    index.search(
        ephemeris.convert({center}, frame, other).position,
        [&](const glm::dvec3& low, const glm::dvec3& high, double /*max_radius*/) {
          return distance_to_box(low, high) <= radius;
        },
        [&](const ObjectIndex::Entry& entry, const glm::dvec3& offset) {
          if (glm::length(offset) > radius) return;
          if (keep_least(heap, {glm::length(offset), entry.id}, count)) radius = heap.front().distance;
        });
  }
  std::sort_heap(heap.begin(), heap.end());
  return heap;
}

}  // namespace stillpoint::engine
