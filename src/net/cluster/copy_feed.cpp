#include "net/cluster/copy_feed.h"

#include "net/server/replication/sight.h"

namespace stillpoint::engine::cluster {
namespace {

// The intervals, in ticks, at which moved objects are sent, unneeded ones are dropped, and all foci are scanned again.
// The last finds what has come into sight without changing, such as the older parts of a growing base.
constexpr std::uint64_t ticks_between_moves = 10;
constexpr std::uint64_t ticks_between_sweeps = 40;
constexpr std::uint64_t ticks_between_scans = 100;
constexpr std::uint64_t subscriber_timeout_ticks = 100;
constexpr std::size_t max_objects_per_tick = 1000;

}  // namespace

double CopyFeed::range_of(const Focus& focus, double radius) const {
  return focus.radius +
         (focus.sees ? server::sight_margin * server::sight_range(link_.world, radius) + server::Assemblies::max_radius
                     : radius);
}

bool CopyFeed::wants(const Subscriber& subscriber, const Object& object) const {
  if (object.bounding_radius() > CopyCache::max_local_radius) return true;
  if (subscriber.foci.empty()) return false;
  const Ephemeris ephemeris = link_.world.ephemeris();
  const double seen = server::seen_radius(link_, object);
  // The foci are sorted by frame, so the position is converted once for each.
  std::pair<Frame, std::optional<Motion>> converted{object.frame, object.motion};
  return std::ranges::any_of(subscriber.foci, [&](const Focus& focus) {
    if (focus.frame != converted.first) {
      converted = {focus.frame, ephemeris.convert_if_shared({object.motion.position}, object.frame, focus.frame)};
    }
    return converted.second && glm::distance(converted.second->position - Position{}, focus.position() - Position{}) <=
                                   range_of(focus, focus.sees ? seen : object.bounding_radius());
  });
}

void CopyFeed::scan(Subscriber& subscriber, const Focus& focus) const {
  const World& world = link_.world;
  const auto add = [&](const ObjectId& id) {
    const Object& object = world.objects.at(id);
    if (!subscriber.sent.contains(id) && ObjectOwnership::holds(object)) subscriber.due.insert(id);
    for (const ObjectId& other : link_.simulation.dependents_of(id)) {
      if (!subscriber.sent.contains(other)) subscriber.due.insert(other);
    }
  };
  const auto search = [&](const std::map<Frame, ObjectIndex>& indexes, double extent, double most, const auto& visit) {
    for (const auto& [frame, index] : indexes) {
      const Ephemeris ephemeris = world.ephemeris();
      const std::optional<Motion> center = ephemeris.convert_if_shared({focus.position()}, focus.frame, frame);
      if (!center) continue;
      const auto range = [&](double reach) { return range_of(focus, std::min(reach, most)) + extent * reach; };
      index.search(
          center->position,
          [&](const glm::dvec3& low, const glm::dvec3& high, double reach) {
            return glm::length(glm::clamp(glm::dvec3(0.0), low, high)) <= range(reach);
          },
          [&](const ObjectIndex::Entry& entry, const glm::dvec3& offset) {
            if (glm::length(offset) <= range(entry.reach)) visit(entry);
          });
    }
  };
  search(world.objects.indexes(), 0.0, HUGE_VAL, [&](const ObjectIndex::Entry& entry) { add(entry.id); });
  if (!focus.sees) return;
  search(link_.assemblies.indexes(), 1.0, server::Assemblies::max_radius,
         [&](const ObjectIndex::Entry& entry) { std::ranges::for_each(link_.assemblies.at(entry).parts, add); });
}

void CopyFeed::receive(const std::string& sender, const wire::Interests& message) {
  const auto asked = message.epochs().find(link_.id);
  const std::uint32_t epoch = asked == message.epochs().end() ? 0 : asked->second;
  const auto [entry, is_new] = subscribers_.try_emplace(sender);
  Subscriber& subscriber = entry->second;
  if (is_new || epoch != subscriber.epoch) subscriber = {.epoch = epoch, .due = huge_};
  std::set<Focus> foci;
  for (const wire::Interests::Focus& own : message.foci()) {
    if (own.center_size() != 3 || own.frame() >> 1 >= std::ssize(link_.world.bodies)) continue;
    const Focus focus{{own.frame() >> 1, (own.frame() & 1) != 0},
                      {own.center(0), own.center(1), own.center(2)},
                      own.radius(),
                      own.sees()};
    if (!subscriber.foci.contains(focus)) scan(subscriber, focus);
    foci.insert(focus);
  }
  subscriber.foci = std::move(foci);
  subscriber.serial = message.serial();
  subscriber.heard = link_.interest.tick;
}

void CopyFeed::on_object_changed(const Object& object, Objects::Change change) {
  if (object.network.player) return;
  if (change == Objects::Change::moved) {
    if (!object.network.copy && !subscribers_.empty()) moved_.insert(object.id);
    return;
  }
  const bool is_held = change != Objects::Change::removed && !object.network.copy;
  if (is_held && object.bounding_radius() > CopyCache::max_local_radius) {
    huge_.insert(object.id);
  } else {
    huge_.erase(object.id);
  }
  for (auto& [node, subscriber] : subscribers_) {
    if (subscriber.sent.contains(object.id) || (is_held && wants(subscriber, object))) subscriber.due.insert(object.id);
  }
}

bool CopyFeed::is_copied(const ObjectId& id) const {
  return std::ranges::any_of(
      subscribers_, [&](const auto& entry) { return entry.second.sent.contains(id) || entry.second.due.contains(id); });
}

void CopyFeed::add_object(Subscriber& subscriber, const ObjectId& id, bool moved, wire::Copies& message) {
  const Object* const object = link_.world.objects.find(id);
  const bool was_sent = subscriber.sent.contains(id);
  if (object != nullptr && ObjectOwnership::holds(*object) && wants(subscriber, *object)) {
    wire::Thing thing = link_.assets.encode(*object);
    thing.clear_secret();
    thing.set_home(holdings_.home_of(*object).bits());
    wire::Row& row = *message.add_rows();
    row.set_key(thing.id());
    row.set_value(thing.SerializeAsString());
    row.set_moved(moved && was_sent);
    subscriber.sent.insert(id);
  } else if (was_sent) {
    subscriber.sent.erase(id);
    object != nullptr && object->network.copy ? message.add_released(text_of(id)) : message.add_dropped(text_of(id));
  }
}

void CopyFeed::send(const std::string& node, Subscriber& subscriber) {
  const std::uint64_t tick = link_.interest.tick;
  if (tick % ticks_between_scans == 0) {
    for (const Focus& focus : subscriber.foci) scan(subscriber, focus);
  }
  if (tick % ticks_between_sweeps == 0) {
    for (const ObjectId& id : subscriber.sent) {
      const Object* const object = link_.world.objects.find(id);
      if (object == nullptr || !wants(subscriber, *object)) subscriber.due.insert(id);
    }
  }
  wire::Envelope envelope;
  wire::Copies& message = *envelope.mutable_copies();
  for (std::size_t count = 0; count < max_objects_per_tick && !subscriber.due.empty(); ++count)
    add_object(subscriber, subscriber.due.extract(subscriber.due.begin()).value(), false, message);
  const bool sends_moves = tick % ticks_between_moves == 0;
  for (auto id = moved_.begin(); sends_moves && id != moved_.end(); ++id) {
    if (!subscriber.due.contains(*id)) add_object(subscriber, *id, true, message);
  }
  const bool is_complete = subscriber.due.empty() && std::ranges::all_of(link_.writer.terms(), [](const auto& term) {
                             return term.second.loaded;
                           });
  const bool is_news = is_complete && std::exchange(subscriber.complete, subscriber.serial) != subscriber.serial;
  // Each list of interests gets an answer, so the receiver soon notices if it has missed a message.
  if (!is_news && message.ByteSizeLong() == 0) return;
  message.set_epoch(subscriber.epoch);
  message.set_number(++subscriber.number);
  message.set_after(link_.reader.applied());
  message.set_complete(subscriber.complete);
  link_.messenger.send(node, std::move(envelope));
}

void CopyFeed::update() {
  std::erase_if(subscribers_,
                [&](const auto& entry) { return link_.interest.tick > entry.second.heard + subscriber_timeout_ticks; });
  for (auto& [node, subscriber] : subscribers_) send(node, subscriber);
  if (link_.interest.tick % ticks_between_moves == 0) moved_.clear();
}

}  // namespace stillpoint::engine::cluster
