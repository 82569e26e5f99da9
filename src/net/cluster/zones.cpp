#include "net/cluster/zones.h"

#include "net/server/replication/sight.h"
#include "net/server/sessions/player_body.h"
#include "stillpoint/error.h"
#include "world/scene/free_fall.h"

namespace stillpoint::engine::cluster {
namespace {

/// The largest bounding radius of each tier, in meters.
constexpr std::array tier_radii{2.0, 32.0};
/// An object that is not a player only needs to know about what it may touch, within this many meters.
constexpr double min_range = 200.0;
/// The width of the narrowest cell of a level, as a fraction of the mean width.
constexpr double narrowest = 0.6;
/// A player is introduced again at the first interval. Its ghost is removed after the second without any message.
constexpr std::uint64_t introduction_ticks = 10;
constexpr std::uint64_t ghost_timeout_ticks = 50;
constexpr std::uint64_t live_ticks = 4;
/// The length of each mover's share of `wire::Moves::integers` and `wire::Moves::numbers`.
constexpr int integers = 6;
constexpr int numbers = 10;
constexpr int max_movers_per_message = 1000;
/// An object that is faster than the first speed is carried forward to this node's time, and a player that is faster
/// than the second. That goes on for so many seconds without a message, near the ground and in space.
constexpr double reckoned_speed = 5.0;
constexpr double coasting_speed = 100.0;
constexpr double max_reckoned_seconds = 0.4;
constexpr double max_coasted_seconds = 5.0;

}  // namespace

Zones::Zones(LocalNode& local, const Bus& bus) : local_(local), bus_(bus) {
  for (const Body& body : local.world.bodies) {
    const auto level_for = [&](double range) {
      int level = 0;
      while (level < Area::finest &&
             narrowest * body.ground.shape().cell_width(level + 1) >= std::max(range, min_range))
        ++level;
      return level;
    };
    const double sight = server::sight_margin * local.world.rules.sight;
    levels_.push_back({level_for(sight * tier_radii[0]), level_for(sight * tier_radii[1]), level_for(0.0)});
  }
}

std::optional<int> Zones::level_of(int body, std::size_t tier) const {
  if (body < 0 || tier >= tier_radii.size() || levels_[body].at(tier) == 0) return std::nullopt;
  return levels_[body].at(tier);
}

void Zones::on_object_changed(const Object& object, Objects::Change change) {
  if (object.network.ghost || object.mobility == Mobility::fixed) return;
  if (change != Objects::Change::removed) {
    moved_this_tick_.push_back(object.id);
    if (object.network.player && change == Objects::Change::added) players_.insert(object.id);
    return;
  }
  if (const auto mover = movers_.find(object.id); players_.erase(object.id) > 0 && mover != movers_.end())
    outgoing_[mover->second.zone].add_gone(object.id.issuer);
  forget(object.id);
}

void Zones::count_interest(const Area& interest_cell, int step) {
  const std::size_t before = interest_cells_.size();
  store::add_to_count(interest_cells_, interest_cell, step);
  if (interest_cells_.size() == before) return;
  for (const Area& zone : zones_around(interest_cell)) {
    store::add_to_count(wanted_zones_, zone, step);
    changed_zones_.insert(zone);
  }
}

void Zones::forget(const ObjectId& id) {
  if (const auto mover = movers_.extract(id)) count_interest(mover.mapped().interest_cell, -1);
}

void Zones::add(const Area& zone, const Object& object, bool introduce) {
  wire::Moves& moves = outgoing_[zone];
  const auto& [position, rotation, velocity, spin] = object.motion;
  if (introduce) {
    wire::Moves::Introduction& introduction = *moves.add_introductions();
    introduction.set_name(object.name);
    introduction.set_owner(object.network.owner);
    introduction.set_index(moves.integers_size() / integers);
  }
  if (const Object* const carrier =
          object.network.carrier ? local_.world.objects.find(object.network.carrier) : nullptr) {
    wire::Moves::Rider& rider = *moves.add_riders();
    rider.set_index(moves.integers_size() / integers);
    rider.set_seated(object.network.seated);
    protocol::encode(protocol::Ride::of(carrier->id, carrier->motion, object.motion), *rider.mutable_ride());
  }
  const std::array<std::int64_t, integers> whole{static_cast<std::int64_t>(object.id.issuer),
                                                 static_cast<std::int64_t>(object.id.serial),
                                                 2 * object.frame.body + (object.frame.spinning ? 1 : 0),
                                                 position.x,
                                                 position.y,
                                                 position.z};
  const std::array<double, numbers> real{rotation.w, rotation.x, rotation.y, rotation.z, velocity.x,
                                         velocity.y, velocity.z, spin.x,     spin.y,     spin.z};
  moves.mutable_integers()->Add(whole.begin(), whole.end());
  moves.mutable_numbers()->Add(real.begin(), real.end());
  if (moves.integers_size() >= integers * max_movers_per_message) send(zone, moves);
}

void Zones::send(const Area& zone, wire::Moves& moves) const {
  moves.set_node(local_.id);
  moves.set_after(local_.reader.applied());
  moves.set_time(local_.world.time.count());
  bus_.publish(subject_of(zone), moves.SerializeAsString());
  moves.Clear();
}

void Zones::queue_move(const Object& object, bool introduce) {
  const auto [found, is_new] = movers_.try_emplace(object.id);
  Mover& mover = found->second;
  if (std::exchange(mover.published_tick, local_.interest.tick) == local_.interest.tick) return;
  const Area place = object.frame.spinning ? Area::at(local_.world, object) : Area();
  const auto tier =
      static_cast<std::size_t>(std::ranges::lower_bound(tier_radii, object.bounding_radius()) - tier_radii.begin());
  const std::optional<int> level = level_of(place.body, tier);
  const Area zone = level ? place.ancestor(*level - 1) : Area();
  const Area interest_cell =
      place.body < 0 ? place : place.ancestor(levels_[place.body].at(object.network.player ? 0 : 2));
  if (is_new || interest_cell != mover.interest_cell) {
    count_interest(interest_cell, 1);
    if (!is_new) count_interest(mover.interest_cell, -1);
  }
  if (object.network.player || local_.feed.is_copied(object.id)) {
    // The old zone gets this move too, so that its subscribers see the object leave.
    if (!is_new && zone != mover.zone) add(mover.zone, object, false);
    add(zone, object, object.network.player && (introduce || is_new || zone != mover.zone));
  }
  mover.interest_cell = interest_cell;
  mover.zone = zone;
}

void Zones::on_logged_change(const ObjectId& id, std::uint64_t sequence) {
  changes_[0][id] = sequence;
  reckoned_.erase(id);
}

void Zones::publish() {
  const Objects& objects = local_.world.objects;
  const std::uint64_t tick = local_.interest.tick;
  for (const ObjectId& id : players_) {
    if ((tick + id.issuer) % introduction_ticks != 0) continue;
    queue_move(objects.at(id), true);
    local_.copies.want_around(objects.at(id));
  }
  for (const ObjectId& id : moved_this_tick_) {
    if (const Object* const object = objects.find(id); object != nullptr && !object->network.ghost)
      queue_move(*object, false);
  }
  moved_this_tick_.clear();
  for (auto& [zone, moves] : outgoing_) {
    if (!moves.integers().empty() || !moves.gone().empty()) send(zone, moves);
  }
  if (tick % (10 * ghost_timeout_ticks) != 0) return;
  outgoing_.clear();
  changes_[1] = std::exchange(changes_[0], {});
  std::vector<ObjectId> others;
  for (const auto& [id, mover] : movers_) {
    if (const Object* const object = objects.find(id); object == nullptr || object->network.ghost) others.push_back(id);
  }
  for (const ObjectId& id : others) forget(id);
}

std::set<Area> Zones::zones_around(const Area& interest_cell) const {
  const auto& [body, finest] = interest_cell;
  std::set<Area> zones;
  for (std::size_t tier = 0; const std::optional<int> level = level_of(body, tier); ++tier) {
    const Shape& shape = local_.world.bodies[body].ground.shape();
    // These are the zones of this cell and its eight neighbors, however the cube's faces turn. The cell is a quarter of
    // a zone for a player, and smaller for an object.
    const Cell own = finest.level > levels_[body][0] ? finest : finest.ancestor(*level);
    zones.insert({body, own.ancestor(*level - 1)});
    for (const Edge edge : all_edges) {
      const Cell side = shape.neighbor(own, edge).value_or(own);
      zones.insert({body, side.ancestor(*level - 1)});
      for (const Edge other : all_edges) {
        const std::optional<Cell> next = shape.neighbor(side, other);
        const bool turns = side.face != own.face || (static_cast<int>(edge) + static_cast<int>(other)) % 2 == 1;
        if (next && turns) zones.insert({body, next->ancestor(*level - 1)});
      }
    }
  }
  return zones;
}

void Zones::update_subscriptions() {
  for (const Area& zone : std::exchange(changed_zones_, {})) {
    if (!wanted_zones_.contains(zone)) {
      subscriptions_.erase(zone);
    } else if (!subscriptions_.contains(zone)) {
      subscriptions_.try_emplace(zone, bus_, subject_of(zone));
    }
  }
}

void Zones::take(const wire::Moves& moves) {
  const int count = std::min(moves.integers_size() / integers, moves.numbers_size() / numbers);
  const Objects& objects = local_.world.objects;
  for (const std::uint64_t issuer : moves.gone()) {
    const Object* const player = objects.find({issuer, 1});
    if (player != nullptr && player->network.player && player->network.ghost) local_.simulation.remove(player->id);
  }
  auto introduction = moves.introductions().begin();
  auto rider = moves.riders().begin();
  for (int k = 0; k < count; ++k) {
    const std::int64_t* const whole = &moves.integers().Get(k * integers);
    const double* const real = &moves.numbers().Get(k * numbers);
    const ObjectId id{static_cast<std::uint64_t>(whole[0]), static_cast<std::uint64_t>(whole[1])};
    const protocol::Pose pose{{static_cast<int>(whole[2] >> 1), (whole[2] & 1) != 0},
                              {{whole[3], whole[4], whole[5]},
                               {real[0], real[1], real[2], real[3]},
                               {real[4], real[5], real[6]},
                               {real[7], real[8], real[9]}}};
    const wire::Moves::Rider* const riding =
        rider != moves.riders().end() && std::cmp_equal(rider->index(), k) ? &*rider++ : nullptr;
    auto ghost = ghosts_.find(id);
    const Object* object = ghost != ghosts_.end() ? ghost->second.tracked->object : objects.find(id);
    if (introduction != moves.introductions().end() && std::cmp_equal(introduction->index(), k)) {
      if (object == nullptr) {
        Object body = server::player_body(introduction->name(), introduction->owner(), pose);
        body.network.ghost = true;
        object = &objects.at(local_.simulation.add(std::move(body)));
      }
      ++introduction;
    }
    if (object == nullptr || !object->network.ghost ||
        (!object->network.player && local_.node_at(local_.holdings.home_of(*object)) != moves.node()))
      continue;
    const auto is_later = [&](const auto& changes) {
      const auto change = changes.find(id);
      return change != changes.end() && change->second > moves.after();
    };
    if (!object->network.player && std::ranges::any_of(changes_, is_later)) continue;
    if (ghost == ghosts_.end()) ghost = ghosts_.emplace(id, Ghost{local_.interest.track(*object)}).first;
    ghost->second.tick = local_.interest.tick;
    if (riding != nullptr || object->network.carrier) {
      NetworkRole& role = local_.world.objects.at(id).network;
      riders_[id] = riding != nullptr ? protocol::decode(riding->ride()) : protocol::Ride();
      std::tie(role.carrier, role.seated) = std::pair(riders_[id].carrier, riding != nullptr && riding->seated());
      if (objects.find(role.carrier) != nullptr) continue;
    }
    const double speed = glm::length(pose.motion.velocity);
    if (speed > (object->network.player ? coasting_speed : reckoned_speed)) {
      reckoned_[id] = {pose, WorldTime(moves.time())};
      continue;
    }
    reckoned_.erase(id);
    const Motion& own = object->motion;
    if (own.position != pose.motion.position || own.rotation != pose.motion.rotation ||
        own.velocity != pose.motion.velocity)
      local_.simulation.guide(id, pose.frame, pose.motion, protocol::tick_seconds);
  }
}

void Zones::reckon() {
  const Ephemeris ephemeris = local_.world.ephemeris();
  std::erase_if(reckoned_, [&](const auto& entry) {
    const auto& [pose, time] = entry.second;
    const Object* const object = local_.world.objects.find(entry.first);
    const bool coasts = is_in_space(ephemeris, pose.frame, pose.motion);
    const double seconds = seconds_of(ephemeris.time - time) + protocol::tick_seconds;
    if (object == nullptr || !object->network.ghost ||
        std::abs(seconds) > (coasts ? max_coasted_seconds : max_reckoned_seconds))
      return true;
    Motion motion = pose.motion;
    motion.position = motion.position + motion.velocity * seconds;
    motion.rotation = rotation_by(motion.spin * seconds) * motion.rotation;
    local_.simulation.guide(entry.first, pose.frame,
                            coasts ? after_free_fall(ephemeris, pose.frame, pose.motion, seconds) : motion,
                            protocol::tick_seconds);
    return false;
  });
}

void Zones::place_riders() {
  const Objects& objects = local_.world.objects;
  std::erase_if(riders_, [&](const auto& entry) {
    const Object* const rider = objects.find(entry.first);
    const Object* const carrier = objects.find(entry.second.carrier);
    if (rider == nullptr || !rider->network.ghost || carrier == nullptr) return true;
    const Motion motion = entry.second.on(carrier->motion);
    if (motion.position != rider->motion.position || motion.rotation != rider->motion.rotation)
      local_.simulation.guide(rider->id, carrier->frame, motion, 0.0);
    return false;
  });
}

void Zones::take_arrivals() {
  // There may be hundreds of silent zones. A message that was counted in the last tick may have been queued since.
  const std::uint64_t arrivals = bus_.arrivals();
  if (std::exchange(arrivals_, {arrivals, arrivals_[0]})[1] == arrivals) return;
  for (auto& [zone, subscription] : subscriptions_) {
    while (const std::optional<Message> message = subscription.take()) {
      try {
        protocol::parse(message->bytes, incoming_);
        take(incoming_);
      } catch (const Error& error) {
        local_.telemetry.log(server::Telemetry::Level::warning, "bad_moves", {{"reason", error.what()}});
      }
    }
  }
}

void Zones::receive() {
  update_subscriptions();
  take_arrivals();
  reckon();
  if (local_.interest.tick % introduction_ticks != 0) return;
  std::erase_if(ghosts_, [&](const auto& entry) {
    if (local_.interest.tick < entry.second.tick + ghost_timeout_ticks) return false;
    const Object* const object = local_.world.objects.find(entry.first);
    if (object != nullptr && object->network.player && object->network.ghost) local_.simulation.remove(entry.first);
    return true;
  });
}

bool Zones::is_live(const ObjectId& id) const {
  const auto found = ghosts_.find(id);
  return found != ghosts_.end() && local_.interest.tick < found->second.tick + live_ticks;
}

}  // namespace stillpoint::engine::cluster
