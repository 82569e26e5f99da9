#include "net/server/commands/ownership.h"

#include "net/storage/counts.h"
#include "net/storage/saved_world.h"

namespace stillpoint::engine::server {
namespace {

template <class Id>
void set_membership(std::set<Id>& ids, const Id& id, bool member) {
  if (member) {
    ids.insert(id);
  } else {
    ids.erase(id);
  }
}

}  // namespace

Ownership::Ownership(const Rules& rules) {
  for (const auto& [account, team] : rules.teams) set_team(account, team);
}

void Ownership::set_team(const std::string& account, const std::string& team) {
  if (const auto old = teams_.extract(account))
    store::add_to_count(team_sizes_, std::string(store::team_prefix) + old.mapped(), -1);
  if (team.empty()) return;
  teams_[account] = team;
  store::add_to_count(team_sizes_, std::string(store::team_prefix) + team, 1);
}

std::string Ownership::team_of(const std::string& account) const {
  const auto found = teams_.find(account);
  return found == teams_.end() ? std::string() : found->second;
}

std::string Ownership::owner_for(const Account& account) const {
  const std::string team = team_of(account.name);
  return team.empty() ? account.name : std::string(store::team_prefix) + team;
}

bool Ownership::owns(const Account& account, const std::string& owner) const {
  return owner == account.name || (owner.starts_with(store::team_prefix) && owner == owner_for(account));
}

std::size_t Ownership::member_count(const std::string& owner) const {
  const auto found = team_sizes_.find(owner);
  return found == team_sizes_.end() ? 1 : found->second;
}

const Ownership::Holdings& Ownership::holdings_of(const std::string& owner) const {
  static const Holdings none;
  const auto found = holdings_.find(owner);
  return found == holdings_.end() ? none : found->second;
}

Ownership::Counts Ownership::counts_of(const std::string& owner) const {
  const Holdings& held = holdings_of(owner);
  const auto found = elsewhere.find(owner);
  const Counts others = found == elsewhere.end() ? Counts() : found->second;
  return {others.objects + std::ssize(held.objects), others.movable + std::ssize(held.movable)};
}

void Ownership::count(const Object& object, bool added) {
  if (object.network.owner.empty() || (added && object.network.copy)) return;
  Holdings& held = holdings_[object.network.owner];
  set_membership(held.objects, object.id, added);
  if (object.mobility != Mobility::fixed) set_membership(held.movable, object.id, added);
}

void Ownership::count(const World::BodyEdit& edit, bool added) {
  Holdings& held = holdings_[edit.owner];
  set_membership(held.edits, edit.edit->grading.sequence, added);
  if (edit.edit->kind != EditKind::flatten) held.stroke_count += added ? 1 : -1;
}

}  // namespace stillpoint::engine::server
