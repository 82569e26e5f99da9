#include "net/cluster/borders.h"

#include <algorithm>

namespace stillpoint::engine::cluster {
namespace {

/// So that what rolls along a border is not handed to and fro in every tick.
constexpr std::uint64_t least_stay = 10;
/// Things that are this near, or will be within this time, are brought into one region.
constexpr double company_meters = 1.0;
constexpr double company_seconds = 0.4;
constexpr double farthest_company = 100.0;

}  // namespace

Area Borders::home_of(const Object& object) const {
  if (const auto resident = residents_.find(object.id); resident != residents_.end()) return resident->second.home;
  const auto found = homes_.find(object.id);
  return found != homes_.end() ? found->second : Area::at(authority_.world, object);
}

void Borders::add_homes(std::map<Area, std::vector<Area>>& by_region) const {
  for (const auto& [id, resident] : residents_) by_region[resident.region].push_back(resident.home);
}

void Borders::arrive(const ObjectId& id) {
  departing_.erase(id);
  const auto home = homes_.find(id);
  if (home == homes_.end()) return;
  const Area region = regions_.holding(home->second);
  if (!estate_.is_open(region)) return;
  residents_[id] = {home->second, region, authority_.interest.tick};
  authority_.simulation.set_ghost(id, false);
}

void Borders::take_up(const Area& region) {
  for (const auto& [id, home] : homes_) {
    if (region.holds(home)) arrive(id);
  }
}

void Borders::lay_down(const Area& region) {
  checkpoint();
  give_up(region, {});
}

void Borders::give_up(const Area& region, const std::vector<ObjectId>& restored) {
  std::vector<ObjectId> ids = restored;
  for (const auto& [id, resident] : residents_) {
    if (resident.region == region) ids.push_back(id);
  }
  for (const ObjectId& id : ids) {
    residents_.erase(id);
    departing_.erase(id);
    const Object* const object = authority_.world.objects.find(id);
    if (object != nullptr && object->mobility != Mobility::fixed) authority_.simulation.set_ghost(id, true);
  }
}

void Borders::add_object_row(const Object& object, const Area& home, bool moved, Estate::Entry& entry) {
  wire::Thing thing = authority_.saved_form(object);
  if (object.mobility != Mobility::fixed) thing.set_home(home.bits());
  add_row(entry.record, store::Table::objects, thing.id(), thing.SerializeAsString()).set_moved(moved);
}

void Borders::depart(const ObjectId& id, Estate::Entry& entry) {
  entry.departures.push_back(id);
  departing_.insert(id);
  if (residents_.erase(id) > 0) authority_.simulation.set_ghost(id, true);
}

void Borders::note_order(const Area& region, const ObjectId& id, Estate::Entry& entry) {
  entry.objects.push_back(id);
  residents_.erase(id);
  const Object* const object = authority_.world.objects.find(id);
  if (object == nullptr) {
    add_row(entry.record, store::Table::objects, text_of(id), std::nullopt);
    return;
  }
  const Area home = Area::at(authority_.world, *object);
  add_object_row(*object, home, false, entry);
  if (object->mobility != Mobility::fixed) residents_[id] = {home, region, authority_.interest.tick};
  if (!region.holds(home)) depart(id, entry);
}

void Borders::write_move(const Object& object, const Area& home) {
  Resident& resident = residents_.at(object.id);
  const Area region = resident.region;
  resident.home = home;
  Estate::Entry entry{.objects = {object.id}};
  add_object_row(object, home, true, entry);
  if (!region.holds(home)) depart(object.id, entry);
  estate_.write(region, std::move(entry));
}

void Borders::note_move(const Object& object) {
  if (!residents_.empty() && (!object.network.ghost || object.has_mass())) stirred_.push_back(object.id);
}

std::vector<const Object*> Borders::company_of(const Object& object) const {
  std::vector<const Object*> company;
  if (!object.has_mass()) return company;
  const double way = std::min(company_seconds * glm::length(object.motion.velocity), farthest_company);
  const Objects& objects = authority_.world.objects;
  objects.for_each_overlapping(object.frame, object.motion.position, object.bounding_radius() + company_meters + way,
                               [&](const ObjectId& id) {
                                 if (id != object.id && objects.at(id).has_mass()) company.push_back(&objects.at(id));
                               });
  return company;
}

/// Always toward the region that sorts first, so that the two never change places. Within one node too, since either
/// region may be given away at any moment.
void Borders::join(const Object& object, const Object& other) {
  const auto own = residents_.find(object.id);
  if (own == residents_.end()) return;
  own->second.since = authority_.interest.tick;
  const Area home = home_of(other);
  if (!is_departing(other.id) && regions_.holding(home) < own->second.region) write_move(object, home);
}

void Borders::patrol() {
  std::ranges::sort(stirred_);
  stirred_.erase(std::unique(stirred_.begin(), stirred_.end()), stirred_.end());
  for (const ObjectId& id : std::exchange(stirred_, {})) {
    const Object* const object = authority_.world.objects.find(id);
    if (object == nullptr) continue;
    for (const Object* other : company_of(*object)) {
      join(*object, *other);
      join(*other, *object);
    }
    const auto resident = residents_.find(id);
    if (resident == residents_.end()) continue;
    moved_.insert(id);
    const Area place = Area::at(authority_.world, *object);
    if (!resident->second.region.holds(place) && authority_.interest.tick >= resident->second.since + least_stay)
      write_move(*object, place);
  }
}

void Borders::checkpoint() {
  for (const ObjectId& id : std::exchange(moved_, {})) {
    const auto resident = residents_.find(id);
    if (resident == residents_.end()) continue;
    const Object& object = authority_.world.objects.at(id);
    const Area place = Area::at(authority_.world, object);
    write_move(object, resident->second.region.holds(place) ? place : Area(resident->second.home));
  }
}

void Borders::take(const wire::Row& row, bool own, const std::function<bool(const ObjectId&)>& stale) {
  const ObjectId id = protocol::decode_id(row.key());
  if (!row.has_value()) {
    homes_.erase(id);
    if (!own) authority_.restore(store::Table::objects, row.key(), std::nullopt);
    return;
  }
  wire::Thing thing;
  protocol::parse(row.value(), thing);
  bool crosses = false;
  if (thing.mobility() == wire::Thing::FIXED) {
    homes_.erase(id);
  } else {
    std::optional<Area> home = thing.has_home() ? Area::from_bits(authority_.world, thing.home()) : std::nullopt;
    if (!home) {
      protocol::Pose pose = protocol::decode(thing.pose());
      check_frame(pose.frame, authority_.world.bodies.size());
      home = Area::at(authority_.world, pose.frame, pose.motion.position);
    }
    crosses = !regions_.holding(*home).holds(std::exchange(homes_[id], *home));
  }
  if (own) return;
  const Object* const known = authority_.world.objects.find(id);
  if (!row.moved() || known == nullptr || !known->network.ghost) {
    authority_.restore(thing, true);
  } else if (crosses || !stale(id)) {
    const Object moved = protocol::decode(thing);
    authority_.simulation.guide(id, moved.frame, moved.motion, 0.0);
    authority_.world.objects.at(id).thrust = moved.thrust;
  }
  arrive(id);
}

}  // namespace stillpoint::engine::cluster
