#include "net/cluster/region_coordinator.h"

namespace stillpoint::engine::cluster {
namespace {

using net::Clock;
using std::chrono::milliseconds;

constexpr milliseconds heartbeat_period{500};
/// This is long enough for the heartbeats to show the previous transfer.
constexpr milliseconds balance_period{1500};
/// A record that has not come back through the log by then was lost or rejected.
constexpr milliseconds write_timeout{2000};
/// A region's load counts its movable objects, and one for each of this many objects of any kind, and for each of this
/// many writes in a second. Its players cost the nodes that they are connected to, and not its holder.
constexpr std::size_t objects_per_load = 25;
constexpr double writes_per_load = 2.0;
/// A world clock that is further than this behind another node's jumps to half as far behind. No clock is set back.
constexpr WorldTime clock_slack = milliseconds(100);

}  // namespace

void RegionCoordinator::exchange_heartbeats() {
  receive_heartbeats();
  end_expired_terms();
  if (std::exchange(terms_changed_, false) || Clock::now() >= heartbeat_due_) send_heartbeat();
}

void RegionCoordinator::plan_leases(bool in_sync) {
  Leases::Plan plan{.orphans = local_.membership.orphans(local_.regions), .transfers = std::exchange(transfers_, {})};
  // The load of a region is not known until its objects are.
  const bool is_loaded =
      std::ranges::all_of(local_.writer.terms(), [](const auto& term) { return term.second.loaded; });
  if (leaving_ || (plan.orphans.empty() && in_sync && is_loaded && Clock::now() >= balance_due_)) balance();
  if (leaving_ || !in_sync) plan.orphans.clear();
  for (const auto& [region, term] : local_.writer.terms()) {
    plan.held.insert(region);
    plan.orphans.erase(region);
  }
  for (const auto& [node, member] : local_.membership.members()) plan.alive.insert(node);
  leases_.set_plan(std::move(plan));
}

void RegionCoordinator::receive_heartbeats() {
  const Clock::time_point now = Clock::now();
  wire::Heartbeat other;
  while (const std::optional<Message> message = heartbeats_.take()) {
    if (!other.ParseFromString(message->bytes) || other.node().empty()) continue;
    local_.membership.on_heartbeat(other, now);
    if (WorldTime(other.time()) > local_.world.time + clock_slack)
      local_.simulation.set_time(WorldTime(other.time()) - clock_slack / 2);
  }
  local_.membership.remove_silent(now);
}

void RegionCoordinator::send_heartbeat() {
  heartbeat_due_ = Clock::now() + heartbeat_period;
  std::map<Area, std::vector<Area>> homes_by_region;
  for (const auto& [region, term] : local_.writer.terms()) homes_by_region[region];
  local_.holdings.add_homes(homes_by_region);
  wire::Heartbeat own;
  own.set_node(local_.id);
  own.set_url(url_);
  own.set_time(local_.world.time.count());
  own.set_leaving(leaving_);
  own.set_version(cluster_version);
  for (const auto& [region, homes] : homes_by_region) {
    auto& [written, rate] = write_rates_[region];
    const std::uint64_t now = local_.writer.terms().at(region).written;
    rate = 0.9 * rate + 0.1 * static_cast<double>(now - std::exchange(written, now)) /
                            std::chrono::duration<double>(heartbeat_period).count();
    (*own.mutable_weights())[region.name()] =
        static_cast<std::uint32_t>(homes.size() + 1 + local_.holdings.count_in(region) / objects_per_load +
                                   static_cast<std::size_t>(rate / writes_per_load));
  }
  presences_.add_places(homes_by_region);
  for (const auto& [region, homes] : homes_by_region) split_if_crowded(region, homes);
  local_.membership.on_heartbeat(own, Clock::now());
  local_.bus.publish(local_.bus.subject("beats"), own.SerializeAsString());
}

void RegionCoordinator::split_if_crowded(const Area& region, std::vector<Area> homes) {
  const std::size_t most = local_.bus.options().region_size;
  if (homes.size() + local_.holdings.count_in(region) / objects_per_load <= most || !local_.writer.is_open(region) ||
      leaving_)
    return;
  local_.holdings.add_sample(region, objects_per_load, homes);
  LogWriter::Entry entry;
  for (const Area& area : local_.regions.splits_for(local_.world, region, homes, most))
    add_row(entry.record, store::Table::facts, Regions::split_key(area), "");
  if (entry.record.rows().empty()) return;
  local_.holdings.prepare_release(region);
  local_.writer.write(region, std::move(entry));
  local_.writer.close(region, std::nullopt);
}

void RegionCoordinator::balance() {
  balance_due_ = Clock::now() + balance_period;
  for (const auto& [region, successor] : local_.membership.transfers()) {
    if (!local_.writer.is_open(region)) continue;
    local_.holdings.prepare_release(region);
    local_.writer.close(region, successor);
  }
}

void RegionCoordinator::on_region_changed(const Area& region, std::uint64_t sequence, bool loading) {
  local_.membership.on_regions_changed();
  const Regions::Holder& holder = local_.regions.holder(region);
  if (local_.writer.terms().contains(region)) {
    const bool split = holder.node.empty();
    end_term(region, split ? "split" : "another term has begun", split ? Ending::planned : Ending::lost);
  }
  if (!holder.node.empty() && !loading) local_.copies.doubt(region);
  if (holder.node != local_.id || loading) return;
  local_.writer.begin(region, holder.term, sequence, leases_.fence_of(region));
  loader_.begin(region);
  terms_changed_ = true;
  ++taken_;
  local_.telemetry.log(server::Telemetry::Level::info, "region_taken", {{"region", region.name()}});
}

void RegionCoordinator::end_term(const Area& region, std::string_view reason, Ending ending) {
  using Level = server::Telemetry::Level;
  const bool lost = ending == Ending::lost;
  loader_.cancel(region);
  write_rates_.erase(region);
  local_.holdings.release_region(region, local_.writer.end(region));
  terms_changed_ = true;
  lost_ += lost ? 1 : 0;
  local_.telemetry.log(lost ? Level::warning : Level::info, "region_left",
                       {{"region", region.name()}, {"reason", reason}});
}

void RegionCoordinator::end_expired_terms() {
  const Clock::time_point now = Clock::now();
  std::vector<std::tuple<Area, std::string_view, Ending>> ended;
  for (const auto& [region, term] : local_.writer.terms()) {
    if (leases_.until(region, term.name) < now) {
      ended.emplace_back(region, "its lease ran out", Ending::lost);
    } else if (term.in_flight > 0 && now - term.sent > write_timeout) {
      ended.emplace_back(region, "its record was not stored", Ending::lost);
    } else if (term.successor && term.entries.empty()) {
      ended.emplace_back(region, "given", Ending::planned);
      transfers_[region] = *term.successor;
    }
  }
  for (const auto& [region, reason, ending] : ended) end_term(region, reason, ending);
}

std::vector<std::string> RegionCoordinator::other_urls() const {
  std::set<std::string> urls;
  for (const auto& [node, member] : local_.membership.members()) {
    const std::string& url = member.heartbeat.url();
    if (!url.empty() && url != url_ && !member.heartbeat.leaving()) urls.insert(url);
  }
  return {urls.begin(), urls.end()};
}

}  // namespace stillpoint::engine::cluster
