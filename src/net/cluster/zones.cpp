#include "net/cluster/zones.h"

#include "net/server/player_body.h"

namespace stillpoint::engine::cluster {
namespace {

constexpr std::array tier_reaches{2.0, 32.0};
/// A feed keeps a thing a little past its range, and what moves needs room.
constexpr double range_share = 1.25;
/// An object that is no player's only needs to hear of what it may touch.
constexpr double least_range = 200.0;
/// The narrowest cell of a level, as a share of the mean.
constexpr double narrowest = 0.6;
/// A player is introduced again this often, and forgotten if it is not for that long.
constexpr std::uint64_t introduction_ticks = 10;
constexpr std::uint64_t forgetting_ticks = 50;
constexpr std::uint64_t live_ticks = 4;
constexpr int integers = 6;
constexpr int numbers = 10;
constexpr int most_in_a_message = 1000;

}  // namespace

Zones::Zones(server::AuthoritativeWorld& authority, const Bus& bus, std::string node,
             std::function<const std::string&(const Object&)> holder_of)
    : authority_(authority), bus_(bus), node_(std::move(node)), holder_of_(std::move(holder_of)) {
  for (const Body& body : authority.world.bodies) {
    const auto level_for = [&](double range) {
      int level = 0;
      while (level < Area::finest &&
             narrowest * body.ground.shape().cell_width(level + 1) >= std::max(range, least_range))
        ++level;
      return level;
    };
    const double sight = range_share * authority.world.rules.sight;
    levels_.push_back({level_for(sight * tier_reaches[0]), level_for(sight * tier_reaches[1]), level_for(0.0)});
  }
}

std::optional<int> Zones::level_of(int body, std::size_t tier) const {
  if (body < 0 || tier >= tier_reaches.size() || levels_[body].at(tier) == 0) return std::nullopt;
  return levels_[body].at(tier);
}

void Zones::note(const Object& object, Objects::Change change) {
  if (object.network.ghost || object.mobility == Mobility::fixed) return;
  if (change != Objects::Change::removed) {
    stirred_.push_back(object.id);
    if (object.network.player && change == Objects::Change::added) players_.insert(object.id);
    return;
  }
  if (const auto mover = movers_.find(object.id); players_.erase(object.id) > 0 && mover != movers_.end())
    outgoing_[mover->second.zone].add_gone(object.id.issuer);
  forget(object.id);
}

void Zones::count_in(const Area& lookout, int step) {
  const auto [found, is_new] = lookouts_.try_emplace(lookout, 0);
  const bool is_empty = (found->second += step) == 0;
  if (is_empty) lookouts_.erase(found);
  lookouts_changed_ |= is_new || is_empty;
}

void Zones::forget(const ObjectId& id) {
  if (const auto mover = movers_.extract(id)) count_in(mover.mapped().lookout, -1);
}

void Zones::add(const Area& zone, const Object& object, bool introduce) {
  wire::Moves& moves = outgoing_[zone];
  const auto& [position, rotation, velocity, spin] = object.motion;
  if (introduce) {
    wire::Moves::Visitor& visitor = *moves.add_visitors();
    visitor.set_name(object.name);
    visitor.set_owner(object.network.owner);
    visitor.set_index(moves.integers_size() / integers);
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
  if (moves.integers_size() >= integers * most_in_a_message) send(zone, moves);
}

void Zones::send(const Area& zone, wire::Moves& moves) const {
  moves.set_node(node_);
  moves.set_after(applied_);
  bus_.publish(subject_of(zone), moves.SerializeAsString());
  moves.Clear();
}

void Zones::tell(const Object& object, bool introduce) {
  const auto [found, is_new] = movers_.try_emplace(object.id);
  Mover& mover = found->second;
  if (std::exchange(mover.told, authority_.interest.tick) == authority_.interest.tick) return;
  const Area place = object.frame.spinning ? Area::at(authority_.world, object) : Area();
  const auto tier =
      static_cast<std::size_t>(std::ranges::lower_bound(tier_reaches, object.bounding_radius()) - tier_reaches.begin());
  const std::optional<int> level = level_of(place.body, tier);
  const Area zone = level ? place.ancestor(*level - 1) : Area();
  const Area lookout = place.body < 0 ? place : place.ancestor(levels_[place.body].at(object.network.player ? 0 : 2));
  if (is_new || lookout != mover.lookout) {
    count_in(lookout, 1);
    if (!is_new) count_in(mover.lookout, -1);
  }
  // Those who heard of it there see it go.
  if (!is_new && zone != mover.zone) add(mover.zone, object, false);
  add(zone, object, object.network.player && (introduce || is_new || zone != mover.zone));
  mover.lookout = lookout;
  mover.zone = zone;
}

void Zones::note_change(const ObjectId& id, std::uint64_t sequence) { changes_[0][id] = sequence; }

void Zones::publish(std::uint64_t applied) {
  applied_ = applied;
  const Objects& objects = authority_.world.objects;
  const std::uint64_t tick = authority_.interest.tick;
  for (const ObjectId& id : players_) {
    if ((tick + id.issuer) % introduction_ticks == 0) tell(objects.at(id), true);
  }
  for (const ObjectId& id : stirred_) {
    if (const Object* const object = objects.find(id); object != nullptr && !object->network.ghost)
      tell(*object, false);
  }
  stirred_.clear();
  for (auto& [zone, moves] : outgoing_) {
    if (!moves.integers().empty() || !moves.gone().empty()) send(zone, moves);
  }
  if (tick % (10 * forgetting_ticks) != 0) return;
  outgoing_.clear();
  changes_[1] = std::exchange(changes_[0], {});
  std::vector<ObjectId> others;
  for (const auto& [id, mover] : movers_) {
    if (const Object* const object = objects.find(id); object == nullptr || object->network.ghost) others.push_back(id);
  }
  for (const ObjectId& id : others) forget(id);
}

void Zones::subscribe() {
  std::set<Area> zones{Area()};
  for (const auto& [finest, count] : lookouts_) {
    for (std::size_t tier = 0; const std::optional<int> level = level_of(finest.body, tier); ++tier) {
      const Shape& shape = authority_.world.bodies[finest.body].ground.shape();
      // A player's own and the eight around it, however the cube's faces turn; for an object, the same of finer cells.
      const Cell own = finest.cell.level > levels_[finest.body][0] ? finest.cell : finest.cell.ancestor(*level);
      zones.insert({finest.body, own.ancestor(*level - 1)});
      for (const Edge edge : all_edges) {
        const Cell side = shape.neighbor(own, edge).value_or(own);
        zones.insert({finest.body, side.ancestor(*level - 1)});
        for (const Edge other : all_edges) {
          const std::optional<Cell> next = shape.neighbor(side, other);
          const bool turns = side.face != own.face || (static_cast<int>(edge) + static_cast<int>(other)) % 2 == 1;
          if (next && turns) zones.insert({finest.body, next->ancestor(*level - 1)});
        }
      }
    }
  }
  std::erase_if(mailboxes_, [&](const auto& entry) { return !zones.contains(entry.first); });
  for (const Area& zone : zones) {
    if (!mailboxes_.contains(zone)) mailboxes_.try_emplace(zone, bus_, subject_of(zone));
  }
}

void Zones::take(const wire::Moves& moves) {
  const int count = std::min(moves.integers_size() / integers, moves.numbers_size() / numbers);
  const Objects& objects = authority_.world.objects;
  for (const std::uint64_t issuer : moves.gone()) {
    const Object* const player = objects.find({issuer, 1});
    if (player != nullptr && player->network.player && player->network.ghost) authority_.simulation.remove(player->id);
  }
  auto visitor = moves.visitors().begin();
  for (int k = 0; k < count; ++k) {
    const std::int64_t* const whole = &moves.integers().Get(k * integers);
    const double* const real = &moves.numbers().Get(k * numbers);
    const ObjectId id{static_cast<std::uint64_t>(whole[0]), static_cast<std::uint64_t>(whole[1])};
    const protocol::Pose pose{{static_cast<int>(whole[2] >> 1), (whole[2] & 1) != 0},
                              {{whole[3], whole[4], whole[5]},
                               {real[0], real[1], real[2], real[3]},
                               {real[4], real[5], real[6]},
                               {real[7], real[8], real[9]}}};
    auto heard = heard_.find(id);
    const Object* object = heard != heard_.end() ? heard->second.subject->object : objects.find(id);
    if (visitor != moves.visitors().end() && std::cmp_equal(visitor->index(), k)) {
      if (object == nullptr) {
        Object body = server::player_body(visitor->name(), visitor->owner(), pose);
        body.network.ghost = true;
        object = &objects.at(authority_.simulation.add(std::move(body)));
      }
      ++visitor;
    }
    if (object == nullptr || !object->network.ghost || (!object->network.player && holder_of_(*object) != moves.node()))
      continue;
    const auto is_later = [&](const auto& changes) {
      const auto change = changes.find(id);
      return change != changes.end() && change->second > moves.after();
    };
    if (!object->network.player && std::ranges::any_of(changes_, is_later)) continue;
    if (heard == heard_.end()) heard = heard_.emplace(id, Heard{authority_.interest.subject_of(*object)}).first;
    heard->second.tick = authority_.interest.tick;
    const Motion& own = object->motion;
    if (own.position != pose.motion.position || own.rotation != pose.motion.rotation ||
        own.velocity != pose.motion.velocity)
      authority_.simulation.guide(id, pose.frame, pose.motion, protocol::tick_seconds);
  }
}

void Zones::listen() {
  if (std::exchange(lookouts_changed_, false)) subscribe();
  for (auto& [zone, mailbox] : mailboxes_) {
    while (const std::optional<Message> message = mailbox.take()) {
      try {
        protocol::parse(message->bytes, incoming_);
        take(incoming_);
      } catch (const Error& error) {
        authority_.records.log(server::Records::Level::warning, "bad_moves", {{"reason", error.what()}});
      }
    }
  }
  if (authority_.interest.tick % introduction_ticks != 0) return;
  std::erase_if(heard_, [&](const auto& entry) {
    if (authority_.interest.tick < entry.second.tick + forgetting_ticks) return false;
    const Object* const object = authority_.world.objects.find(entry.first);
    if (object != nullptr && object->network.player && object->network.ghost) authority_.simulation.remove(entry.first);
    return true;
  });
}

bool Zones::is_live(const ObjectId& id) const {
  const auto found = heard_.find(id);
  return found != heard_.end() && authority_.interest.tick < found->second.tick + live_ticks;
}

}  // namespace stillpoint::engine::cluster
