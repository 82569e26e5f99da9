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

}  // namespace

Area ObjectOwnership::home_of(const Object& object) const {
  if (const auto resident = residents_.find(object.id); resident != residents_.end()) return resident->second.home;
  const auto found = homes_.find(object.id);
  return found != homes_.end() ? found->second : Area::at(local_.world, object);
}

void ObjectOwnership::add_homes(std::map<Area, std::vector<Area>>& by_region) const {
  for (const auto& [id, resident] : residents_) by_region[resident.region].push_back(resident.home);
}

void ObjectOwnership::arrive(const ObjectId& id) {
  departing_.erase(id);
  const auto home = homes_.find(id);
  if (home == homes_.end()) return;
  const Area region = regions_.region_containing(home->second);
  if (!writer_.is_open(region)) return;
  residents_[id] = {home->second, region, local_.interest.tick};
  local_.simulation.set_ghost(id, false);
}

void ObjectOwnership::acquire_region(const Area& region) {
  for (const auto& [id, home] : homes_) {
    if (region.holds(home)) arrive(id);
  }
}

void ObjectOwnership::prepare_release(const Area& region) {
  checkpoint();
  release_region(region, {});
}

void ObjectOwnership::release_region(const Area& region, const std::vector<ObjectId>& restored) {
  std::vector<ObjectId> ids = restored;
  for (const auto& [id, resident] : residents_) {
    if (resident.region == region) ids.push_back(id);
  }
  for (const ObjectId& id : ids) {
    residents_.erase(id);
    departing_.erase(id);
    const Object* const object = local_.world.objects.find(id);
    if (object != nullptr && object->mobility != Mobility::fixed) local_.simulation.set_ghost(id, true);
  }
}

void ObjectOwnership::add_object_row(const Object& object, const Area& home, bool moved, LogWriter::Entry& entry) {
  wire::Thing message = local_.assets.encode(object);
  if (object.mobility != Mobility::fixed) message.set_home(home.bits());
  add_row(entry.record, store::Table::objects, message.id(), message.SerializeAsString()).set_moved(moved);
}

void ObjectOwnership::depart(const ObjectId& id, LogWriter::Entry& entry) {
  entry.departures.push_back(id);
  departing_.insert(id);
  if (residents_.erase(id) > 0) local_.simulation.set_ghost(id, true);
}

void ObjectOwnership::add_command_row(const Area& region, const ObjectId& id, LogWriter::Entry& entry) {
  entry.objects.push_back(id);
  residents_.erase(id);
  const Object* const object = local_.world.objects.find(id);
  if (object == nullptr) {
    add_row(entry.record, store::Table::objects, text_of(id), std::nullopt);
    return;
  }
  const Area home = Area::at(local_.world, *object);
  add_object_row(*object, home, false, entry);
  if (object->mobility != Mobility::fixed) residents_[id] = {home, region, local_.interest.tick};
  if (!region.holds(home)) depart(id, entry);
}

void ObjectOwnership::write_move(const Object& object, const Area& home) {
  Resident& resident = residents_.at(object.id);
  const Area region = resident.region;
  resident.home = home;
  LogWriter::Entry entry{.objects = {object.id}};
  add_object_row(object, home, true, entry);
  if (!region.holds(home)) depart(object.id, entry);
  writer_.write(region, std::move(entry));
}

void ObjectOwnership::on_object_moved(const Object& object) {
  if (!residents_.empty() && (!object.network.ghost || object.has_mass())) moved_this_tick_.push_back(object.id);
}

std::vector<const Object*> ObjectOwnership::collision_candidates(const Object& object) const {
  std::vector<const Object*> candidates;
  if (!object.has_mass()) return candidates;
  const double way = std::min(lookahead_seconds * glm::length(object.motion.velocity), max_lookahead_meters);
  const Objects& objects = local_.world.objects;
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
  if (own == residents_.end()) return;
  own->second.since = local_.interest.tick;
  const Area home = home_of(other);
  if (!is_departing(other.id) && regions_.region_containing(home) < own->second.region) write_move(object, home);
}

void ObjectOwnership::hand_over_moved() {
  std::ranges::sort(moved_this_tick_);
  moved_this_tick_.erase(std::unique(moved_this_tick_.begin(), moved_this_tick_.end()), moved_this_tick_.end());
  for (const ObjectId& id : std::exchange(moved_this_tick_, {})) {
    const Object* const object = local_.world.objects.find(id);
    if (object == nullptr) continue;
    for (const Object* other : collision_candidates(*object)) {
      colocate(*object, *other);
      colocate(*other, *object);
    }
    const auto resident = residents_.find(id);
    if (resident == residents_.end()) continue;
    moved_.insert(id);
    const Area place = Area::at(local_.world, *object);
    if (!resident->second.region.holds(place) && local_.interest.tick >= resident->second.since + min_residence_ticks)
      write_move(*object, place);
  }
}

void ObjectOwnership::checkpoint() {
  for (const ObjectId& id : std::exchange(moved_, {})) {
    const auto resident = residents_.find(id);
    if (resident == residents_.end()) continue;
    const Object& object = local_.world.objects.at(id);
    const Area place = Area::at(local_.world, object);
    write_move(object, resident->second.region.holds(place) ? place : Area(resident->second.home));
  }
}

void ObjectOwnership::apply(const wire::Row& row, bool own, const std::function<bool(const ObjectId&)>& stale) {
  const ObjectId id = protocol::decode_id(row.key());
  if (!row.has_value()) {
    homes_.erase(id);
    if (!own) local_.persistence.restore(store::Table::objects, row.key(), std::nullopt);
    return;
  }
  const auto message = protocol::parsed<wire::Thing>(row.value());
  bool crosses = false;
  if (message.mobility() == wire::Thing::FIXED) {
    homes_.erase(id);
  } else {
    std::optional<Area> home = message.has_home() ? Area::from_bits(local_.world, message.home()) : std::nullopt;
    if (!home) {
      protocol::Pose pose = protocol::decode(message.pose());
      check_frame(pose.frame, local_.world.bodies.size());
      home = Area::at(local_.world, pose.frame, pose.motion.position);
    }
    crosses = !regions_.region_containing(*home).holds(std::exchange(homes_[id], *home));
  }
  if (own) return;
  const Object* const known = local_.world.objects.find(id);
  if (!row.moved() || known == nullptr || !known->network.ghost) {
    local_.persistence.restore(message, true);
  } else if (crosses || !stale(id)) {
    const Object moved = protocol::decode(message);
    local_.simulation.guide(id, moved.frame, moved.motion, 0.0);
    local_.world.objects.at(id).thrust = moved.thrust;
  }
  arrive(id);
}

}  // namespace stillpoint::engine::cluster
