#include "net/cluster/presences.h"

#include "net/cluster/archive.h"

namespace stillpoint::engine::cluster {
namespace {

constexpr std::string_view prefix = "cluster/player/";
constexpr int most_in_an_errand = 1000;

}  // namespace

void Presences::note(const Object& player, Objects::Change change) {
  if (change != Objects::Change::added && change != Objects::Change::removed) return;
  const bool joins = change == Objects::Change::added;
  wire::Presence& presence = pending_[player.name];
  presence.set_joined(joins);
  presence.set_left(!joins);
  if (joins) {
    joining_.insert(player.name);
    // A node catches up before it lets a player in, so a later joining anywhere has a later record.
    since_[player.name] = follower_.failure().empty() ? follower_.applied() : 0;
  } else {
    joining_.erase(player.name);
    since_.erase(player.name);
  }
}

void Presences::note_place(const std::string& name, std::string pose) { pending_[name].set_place(std::move(pose)); }

void Presences::send() {
  if (going_ || (pending_.empty() && waiters_.empty())) return;
  wire::Errand errand;
  while (!pending_.empty() && errand.presences_size() < most_in_an_errand) {
    auto entry = pending_.extract(pending_.begin());
    entry.mapped().set_name(entry.key());
    if (const auto since = since_.find(entry.key()); since != since_.end()) entry.mapped().set_since(since->second);
    *errand.add_presences() = std::move(entry.mapped());
  }
  going_ = true;
  std::vector<server::Done> waiters;
  if (pending_.empty()) waiters.swap(waiters_);
  dispatcher_.send(errand, [this, errand, waiters](const server::Outcome& outcome) {
    going_ = false;
    for (const server::Done& done : waiters) done(outcome);
    if (outcome.failure.empty()) return;
    for (const wire::Presence& old : errand.presences()) {
      const auto known = players_.find(old.name());
      if (!joining_.contains(old.name()) && known != players_.end() && known->second.node != node_) continue;
      wire::Presence& own = pending_.try_emplace(old.name(), old).first->second;
      own.set_joined(joining_.contains(old.name()));
      if (!own.has_place() && old.has_place()) own.set_place(old.place());
    }
  });
}

void Presences::add_rows(const wire::Errand& errand, wire::Record& record) {
  for (const wire::Presence& presence : errand.presences()) {
    const auto known = players_.find(presence.name());
    const bool elsewhere =
        known != players_.end() && known->second.node != errand.node() && roster_.is_alive(known->second.node);
    const auto arrival = arriving_.find(presence.name());
    if (!presence.joined() && (arrival != arriving_.end() ? arrival->second != errand.node() : elsewhere)) continue;
    if (presence.joined()) arriving_[presence.name()] = errand.node();
    if (presence.joined() || presence.left()) {
      add_row(record, store::Table::facts, std::string(prefix) + presence.name(),
              presence.joined() ? std::optional(errand.node() + " " + std::to_string(presence.since())) : std::nullopt);
    }
    if (presence.has_place()) add_row(record, store::Table::places, presence.name(), presence.place());
  }
}

void Presences::take(std::string_view key, const std::string* value) {
  if (!key.starts_with(prefix)) return;
  const std::string name(key.substr(prefix.size()));
  arriving_.erase(name);
  if (value == nullptr) {
    players_.erase(name);
    return;
  }
  const std::string node = value->substr(0, value->find(' '));
  const std::uint64_t since = std::strtoull(value->c_str() + node.size(), nullptr, 10);
  players_[name].node = node;
  if (node == node_) joining_.erase(name);
  if (node == node_ || joining_.contains(name)) return;
  if (const auto own = since_.find(name); own != since_.end() && since != 0 && since < own->second) {
    joining_.insert(name);
    pending_[name].set_joined(true);
    return;
  }
  if (authority_.on_displaced) authority_.on_displaced(name);
  pending_.erase(name);
}

void Presences::take_place(const std::string& name) {
  const auto player = players_.find(name);
  const auto place = authority_.places().find(name);
  if (player != players_.end() && place != authority_.places().end())
    player->second.place = Area::at(authority_.world, place->second.frame, place->second.motion.position);
}

std::vector<std::string> Presences::elsewhere() const {
  std::vector<std::string> names;
  for (const auto& [name, player] : players_) {
    if (player.node != node_ && roster_.is_alive(player.node)) names.push_back(name);
  }
  return names;
}

void Presences::add_places(const Regions& regions, std::map<Area, std::vector<Area>>& by_region) const {
  for (const auto& [name, player] : players_) {
    const auto region = by_region.find(regions.holding(player.place));
    if (region != by_region.end() && roster_.is_alive(player.node)) region->second.push_back(player.place);
  }
}

}  // namespace stillpoint::engine::cluster
