#include "net/cluster/presences.h"

#include "net/cluster/archive.h"

namespace stillpoint::engine::cluster {
namespace {

constexpr std::string_view prefix = "cluster/player/";
constexpr int max_presences_per_command = 1000;

}  // namespace

void Presences::on_object_changed(const Object& player, Objects::Change change) {
  if (change != Objects::Change::added && change != Objects::Change::removed) return;
  const bool joins = change == Objects::Change::added;
  wire::Presence& presence = pending_[player.name];
  presence.set_joined(joins);
  presence.set_left(!joins);
  if (joins) {
    joining_.insert(player.name);
    // A node catches up before it lets a player in, so a later join on any node has a later `since`.
    presence.set_since(since_[player.name] = local_.reader.applied());
  } else {
    joining_.erase(player.name);
    if (const auto since = since_.extract(player.name)) presence.set_since(since.mapped());
  }
}

void Presences::queue_pose(const std::string& name, std::string pose) { pending_[name].set_place(std::move(pose)); }

void Presences::send() {
  if (in_flight_ || (pending_.empty() && waiters_.empty())) return;
  wire::ForwardedCommand command;
  while (!pending_.empty() && command.presences_size() < max_presences_per_command) {
    auto entry = pending_.extract(pending_.begin());
    entry.mapped().set_name(entry.key());
    if (const auto since = since_.find(entry.key()); since != since_.end()) entry.mapped().set_since(since->second);
    *command.add_presences() = std::move(entry.mapped());
  }
  in_flight_ = true;
  std::vector<server::Completion> waiters;
  if (pending_.empty()) waiters.swap(waiters_);
  router_.send(command, [this, command, waiters](const server::Outcome& outcome) {
    in_flight_ = false;
    for (const server::Completion& done : waiters) done(outcome);
    if (outcome.failure.empty()) return;
    for (const wire::Presence& old : command.presences()) {
      const auto known = players_.find(old.name());
      if (!joining_.contains(old.name()) && known != players_.end() && known->second.node != local_.id) continue;
      wire::Presence& own = pending_.try_emplace(old.name(), old).first->second;
      own.set_joined(joining_.contains(old.name()));
      if (!own.has_place() && old.has_place()) own.set_place(old.place());
    }
  });
}

void Presences::add_rows(const wire::ForwardedCommand& command, wire::Record& record) {
  for (const wire::Presence& presence : command.presences()) {
    const auto known = players_.find(presence.name());
    const auto arrival = writing_joins_.find(presence.name());
    const Player* const latest = arrival != writing_joins_.end() ? &arrival->second
                                 : known != players_.end()       ? &known->second
                                                                 : nullptr;
    // Nothing from an earlier session counts, however late it comes, even if the later session has ended too.
    if (latest != nullptr && latest->node != command.node() &&
        (presence.since() < latest->since || (presence.since() == latest->since && !presence.joined())))
      continue;
    if (presence.joined()) writing_joins_[presence.name()] = {command.node(), presence.since()};
    if (presence.joined() || presence.left()) {
      add_row(record, store::Table::facts, std::string(prefix) + presence.name(),
              fmt::format("{} {}", presence.joined() ? command.node() : "-", presence.since()));
    }
    if (presence.has_place()) add_row(record, store::Table::places, presence.name(), presence.place());
  }
}

void Presences::apply(std::string_view key, const std::string* value) {
  if (!key.starts_with(prefix)) return;
  const std::string name(key.substr(prefix.size()));
  writing_joins_.erase(name);
  if (value == nullptr) {
    players_.erase(name);
    return;
  }
  const std::string node = value->substr(0, value->find(' '));
  const std::uint64_t since = std::strtoull(value->c_str() + node.size(), nullptr, 10);
  std::tie(players_[name].node, players_[name].since) = std::tie(node, since);
  if (node == local_.id) joining_.erase(name);
  if (node == local_.id) return;
  if (const auto own = since_.find(name);
      own != since_.end() && (since < own->second || (since == own->second && joining_.contains(name)))) {
    if (joining_.insert(name).second) pending_[name].set_joined(true);
    return;
  }
  // A session that has ended here may still have news, unless another has come after it.
  if (const auto own = pending_.find(name);
      !since_.contains(name) && own != pending_.end() && own->second.since() > since)
    return;
  if (local_.storage.on_player_displaced) local_.storage.on_player_displaced(name);
  pending_.erase(name);
}

void Presences::apply_saved_pose(const std::string& name) {
  const auto player = players_.find(name);
  const auto place = local_.persistence.saved_poses().find(name);
  if (player != players_.end() && place != local_.persistence.saved_poses().end())
    player->second.place = Area::at(local_.world, place->second.frame, place->second.motion.position);
}

std::vector<std::string> Presences::remote_players() const {
  std::vector<std::string> names;
  for (const auto& [name, player] : players_) {
    if (player.node != local_.id && local_.membership.is_alive(player.node)) names.push_back(name);
  }
  return names;
}

void Presences::add_places(std::map<Area, std::vector<Area>>& by_region) const {
  for (const auto& [name, player] : players_) {
    const auto region = by_region.find(local_.regions.region_containing(player.place));
    if (region != by_region.end() && local_.membership.is_alive(player.node)) region->second.push_back(player.place);
  }
}

}  // namespace stillpoint::engine::cluster
