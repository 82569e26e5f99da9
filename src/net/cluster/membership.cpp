#include "net/cluster/membership.h"

#include <algorithm>

#include "net/transport/crypto.h"

namespace stillpoint::engine::cluster {
namespace {

constexpr std::chrono::milliseconds heartbeat_timeout{1600};
/// Loads that differ by less than this fraction of the heavier load are not worth a transfer.
constexpr double tolerance = 0.125;

}  // namespace

void Membership::on_heartbeat(const wire::Heartbeat& heartbeat, net::Clock::time_point now) {
  orphans_.reset();
  members_[heartbeat.node()] = {heartbeat, now};
  if (heartbeat.node() != self_ && heartbeat.leaving() && heartbeat.weights().empty()) members_.erase(heartbeat.node());
}

void Membership::remove_silent(net::Clock::time_point now) {
  const auto is_silent = [&](const auto& member) { return now - member.second.last_heard > heartbeat_timeout; };
  if (std::erase_if(members_, is_silent) > 0) orphans_.reset();
}

const std::map<Area, bool>& Membership::orphans(const Regions& regions) const {
  if (orphans_) return *orphans_;
  std::map<Area, bool>& found = orphans_.emplace();
  for (const auto& [region, holder] : regions.all()) {
    const std::string name = region.name();
    const auto member = members_.find(holder.node);
    if (member != members_.end() && member->second.heartbeat.weights().contains(name)) continue;
    // This is rendezvous hashing, so every node picks the same first claimant.
    std::pair<std::string, std::string> best;
    for (const auto& [node, other] : members_) {
      if (!other.heartbeat.leaving()) best = std::max(best, {net::sha256(node + name), node});
    }
    found[region] = best.second == self_;
  }
  return found;
}

std::map<Area, std::string> Membership::transfers() const {
  const auto own = members_.find(self_);
  if (own == members_.end()) return {};
  const bool leaving = own->second.heartbeat.leaving();
  std::map<std::string, double> loads;
  for (const auto& [node, member] : members_) {
    if (member.heartbeat.leaving()) continue;
    double& load = loads[node];
    for (const auto& entry : member.heartbeat.weights()) load += entry.second;
  }
  const auto by_load = [](const auto& a, const auto& b) { return a.second < b.second; };
  if (!leaving && std::ranges::max_element(loads, by_load)->first != self_) return {};

  std::vector<std::pair<double, Area>> held;
  for (const auto& entry : own->second.heartbeat.weights()) {
    if (const std::optional<Area> region = Area::named(entry.first)) held.emplace_back(entry.second, *region);
  }
  std::ranges::sort(held, std::greater());
  std::map<Area, std::string> given;
  for (const auto& [weight, region] : held) {
    if (loads.empty()) {
      given[region];
      continue;
    }
    auto& [lightest, load] = *std::ranges::min_element(loads, by_load);
    if (!leaving) {
      const double gap = loads[self_] - load;
      if (gap <= tolerance * loads[self_] || weight > (1.0 - tolerance) * gap) continue;
      loads[self_] -= weight;
    }
    load += weight;
    given[region] = lightest;
  }
  return given;
}

}  // namespace stillpoint::engine::cluster
