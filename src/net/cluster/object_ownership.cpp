#include "net/cluster/object_ownership.h"

#include <algorithm>

namespace stillpoint::engine::cluster {
namespace {

/// An object stays this long, so that one which rolls along a border is not handed back and forth in every tick.
constexpr std::uint64_t min_residence_ticks = 10;
/// Objects that are this close, or will be within this time, are brought into one region so that they can collide.
constexpr double contact_margin_meters = 1.0;
constexpr double lookahead_seconds = 0.4;
constexpr double max_lookahead_meters = 100.0;

/// An object that is slower than this may rest on something across a border. It waits for at most this many ticks.
constexpr double resting_speed = 1.0;
constexpr std::uint64_t max_waiting_ticks = 100;
constexpr std::uint64_t ticks_between_interests = 5;

}  // namespace

Area ObjectOwnership::home_of(const Object& object) const {
  if (const auto resident = residents_.find(object.id); resident != residents_.end()) return resident->second.home;
  return copies_.home_of(object.id).value_or(Area::at(link_.world, object));
}

bool ObjectOwnership::is_in(const ObjectId& id, const Area& region) const {
  const auto found = members_.find(region);
  return found != members_.end() && found->second.contains(id);
}

bool ObjectOwnership::answers_for(const Object& object, std::uint64_t after) const {
  const auto departure = departures_.find(object.id);
  return holds(object) || (departure != departures_.end() && departure->second > after);
}

std::size_t ObjectOwnership::count_in(const Area& region) const {
  const auto found = members_.find(region);
  return found == members_.end() ? 0 : found->second.size();
}

void ObjectOwnership::add_homes(std::map<Area, std::vector<Area>>& by_region) const {
  for (const auto& [id, resident] : residents_) by_region[resident.region].push_back(resident.home);
}

void ObjectOwnership::add_sample(const Area& region, std::size_t stride, std::vector<Area>& homes) const {
  if (count_in(region) == 0) return;
  for (std::size_t index = 0; const ObjectId& id : members_.at(region)) {
    if (++index % stride == 0) homes.push_back(home_of(link_.world.objects.at(id)));
  }
}

void ObjectOwnership::take(const wire::Thing& message, const Area& home, const Area& region) {
  using Role = server::WorldPersistence::Role;
  const ObjectId id = protocol::decode_id(message.id());
  copies_.forget(id);
  departures_.erase(id);
  link_.persistence.restore(message, Role::stored);
  const Object& object = link_.world.objects.at(id);
  on_holder_changed(object);
  settle(object, home, region);
}

void ObjectOwnership::settle(const Object& object, const Area& home, const Area& region) {
  members_[region].insert(object.id);
  if (object.mobility == Mobility::fixed) return;
  residents_[object.id] = {home, region, link_.interest.tick};
  if (!link_.writer.is_open(region)) return;
  const bool waits =
      !copies_.want_around(object) && object.has_mass() && glm::length(object.motion.velocity) <= resting_speed;
  link_.simulation.set_ghost(object.id, waits);
  if (waits) waiting_.insert(object.id);
}

void ObjectOwnership::start_region(const Area& region) {
  for (const auto& [id, resident] : residents_) {
    if (resident.region == region) settle(link_.world.objects.at(id), Area(resident.home), region);
  }
}

void ObjectOwnership::prepare_release(const Area& region) {
  checkpoint();
  std::erase_if(residents_, [&](const auto& entry) {
    if (entry.second.region != region) return false;
    give_up(link_.world.objects.at(entry.first), entry.second.home, false);
    members_[region].erase(entry.first);
    return true;
  });
}

void ObjectOwnership::give_up(const Object& object, const Area& home, bool expires) {
  copies_.adopt(object, home, expires);
  on_holder_changed(object);
}

void ObjectOwnership::release_region(const Area& region, const std::vector<ObjectId>& restored) {
  std::unordered_set<ObjectId, ObjectIdHash> ids = std::move(members_[region]);
  members_.erase(region);
  ids.insert(restored.begin(), restored.end());
  for (const ObjectId& id : ids) {
    const Object* const object = link_.world.objects.find(id);
    const auto resident = residents_.extract(id);
    departures_.erase(id);
    // The copies stay until the region has a new holder, so that players keep their surroundings meanwhile.
    object != nullptr ? give_up(*object, resident ? resident.mapped().home : Area::at(link_.world, *object), false)
                      : copies_.forget(id);
  }
}

void ObjectOwnership::add_object_row(const Object& object, const Area& home, bool moved, LogWriter::Entry& entry) {
  wire::Thing message = link_.assets.encode(object);
  if (object.mobility != Mobility::fixed) message.set_home(home.bits());
  add_row(entry.record, store::Table::objects, message.id(), message.SerializeAsString()).set_moved(moved);
}

void ObjectOwnership::depart(const Object& object, const Area& region, const Area& home, LogWriter::Entry& entry) {
  entry.is_public = true;
  departures_[object.id] = UINT64_MAX;
  members_[region].erase(object.id);
  residents_.erase(object.id);
  give_up(object, home, false);
}

void ObjectOwnership::on_logged(const ObjectId& id, std::uint64_t sequence) {
  if (const auto departure = departures_.find(id); departure != departures_.end()) departure->second = sequence;
  ++handovers_;
}

void ObjectOwnership::add_command_row(const Area& region, const ObjectId& id, LogWriter::Entry& entry) {
  entry.objects.push_back(id);
  residents_.erase(id);
  const Object* const object = link_.world.objects.find(id);
  if (object == nullptr) {
    members_[region].erase(id);
    add_row(entry.record, store::Table::objects, text_of(id), std::nullopt);
    return;
  }
  const Area home = Area::at(link_.world, *object);
  add_object_row(*object, home, false, entry);
  region.holds(home) ? settle(*object, home, region) : depart(*object, region, home, entry);
}

void ObjectOwnership::write_move(const Object& object, const Area& home) {
  Resident& resident = residents_.at(object.id);
  const Area region = resident.region;
  resident.home = home;
  LogWriter::Entry entry{.objects = {object.id}};
  add_object_row(object, home, true, entry);
  if (!region.holds(home)) depart(object, region, home, entry);
  link_.writer.write(region, std::move(entry));
}

void ObjectOwnership::update() {
  const Objects& objects = link_.world.objects;
  const std::uint64_t tick = link_.interest.tick;
  std::erase_if(waiting_, [&](const ObjectId& id) {
    const auto resident = residents_.find(id);
    if (resident == residents_.end() || !link_.writer.is_open(resident->second.region)) return true;
    if (!copies_.want_around(objects.at(id)) && tick < resident->second.since + max_waiting_ticks) return false;
    link_.simulation.set_ghost(id, false);
    return true;
  });
  if (tick % ticks_between_interests == 0) {
    for (const auto& [id, resident] : residents_) copies_.want_around(objects.at(id));
    std::erase_if(departures_, [&](const auto& entry) { return objects.find(entry.first) == nullptr; });
  }
  hand_over_moved();
}

void ObjectOwnership::on_object_moved(const Object& object) {
  if (!residents_.empty() && (!object.network.ghost || object.has_mass())) moved_this_tick_.push_back(object.id);
}

std::vector<const Object*> ObjectOwnership::collision_candidates(const Object& object) const {
  std::vector<const Object*> candidates;
  if (!object.has_mass()) return candidates;
  const double way = std::min(lookahead_seconds * glm::length(object.motion.velocity), max_lookahead_meters);
  const Objects& objects = link_.world.objects;
  objects.for_each_overlapping(object.frame, object.motion.position,
                               object.bounding_radius() + contact_margin_meters + way, [&](const ObjectId& id) {
                                 if (id != object.id && objects.at(id).has_mass())
                                   candidates.push_back(&objects.at(id));
                               });
  return candidates;
}

/// Hands `object` over to the region of `other`, but only if that region sorts first, so that two objects never swap
/// regions. This applies even if one node holds both regions, because either may be transferred at any moment.
void ObjectOwnership::colocate(const Object& object, const Object& other) {
  const auto own = residents_.find(object.id);
  if (own == residents_.end() || object.network.ghost) return;
  own->second.since = link_.interest.tick;
  const Area home = home_of(other);
  if ((holds(other) || link_.node_at(home) != link_.id) && link_.regions.region_containing(home) < own->second.region)
    write_move(object, home);
}

void ObjectOwnership::hand_over_moved() {
  std::ranges::sort(moved_this_tick_);
  moved_this_tick_.erase(std::unique(moved_this_tick_.begin(), moved_this_tick_.end()), moved_this_tick_.end());
  for (const ObjectId& id : std::exchange(moved_this_tick_, {})) {
    const Object* const object = link_.world.objects.find(id);
    if (object == nullptr) continue;
    for (const Object* other : collision_candidates(*object)) {
      // An object that is about to be hit cannot wait for its surroundings, or it would act as a wall.
      if (glm::length(object->motion.velocity) > resting_speed && residents_.contains(other->id) &&
          waiting_.erase(other->id) > 0)
        link_.simulation.set_ghost(other->id, false);
      colocate(*object, *other);
      colocate(*other, *object);
    }
    const auto resident = residents_.find(id);
    if (resident == residents_.end() || object->network.ghost) continue;
    moved_.insert(id);
    const Area place = Area::at(link_.world, *object);
    if (!resident->second.region.holds(place) && link_.interest.tick >= resident->second.since + min_residence_ticks)
      write_move(*object, place);
  }
}

void ObjectOwnership::checkpoint() {
  for (const ObjectId& id : std::exchange(moved_, {})) {
    const auto resident = residents_.find(id);
    if (resident == residents_.end()) continue;
    const Object& object = link_.world.objects.at(id);
    const Area place = Area::at(link_.world, object);
    write_move(object, resident->second.region.holds(place) ? place : Area(resident->second.home));
  }
}

}  // namespace stillpoint::engine::cluster
