#include "net/cluster/owner_counts.h"

namespace stillpoint::engine::cluster {
namespace {

constexpr std::uint64_t ticks_between_reports = 100;
/// A silent node's objects still count for this long, which is time for others to take them over.
constexpr std::uint64_t report_timeout_ticks = 200;

}  // namespace

void OwnerCounts::set(Report& report, const std::string& owner, const Counts& counts) {
  const Counts before = std::exchange(report.owners[owner], counts);
  Counts& total = link_.ownership.elsewhere[owner];
  total = {total.objects + counts.objects - before.objects, total.movable + counts.movable - before.movable};
}

void OwnerCounts::clear(Report& report) {
  for (const auto& [owner, counts] : report.owners) set(report, owner, {});
  report.owners.clear();
}

void OwnerCounts::receive(const std::string& sender, const wire::Holdings& message) {
  sends_all_ |= !reports_.contains(sender);
  Report& report = reports_[sender];
  report.heard = link_.interest.tick;
  if (message.all()) clear(report);
  for (const auto& entry : message.owners())
    set(report, entry.first,
        {static_cast<std::int64_t>(entry.second.objects()), static_cast<std::int64_t>(entry.second.movable())});
}

void OwnerCounts::update() {
  const std::uint64_t tick = link_.interest.tick;
  const auto is_silent = [&](const auto& entry) { return tick > entry.second.heard + report_timeout_ticks; };
  for (auto& entry : reports_) {
    if (is_silent(entry)) clear(entry.second);
  }
  std::erase_if(reports_, is_silent);

  const bool all = std::exchange(sends_all_, false) || tick % ticks_between_reports == 0;
  if (!all && changed_.empty()) return;
  wire::Envelope envelope;
  wire::Holdings& message = *envelope.mutable_holdings();
  message.set_all(all);
  for (auto next = link_.ownership.all().begin(); all && next != link_.ownership.all().end(); ++next) {
    if (!next->second.objects.empty()) changed_.insert(next->first);
  }
  for (const std::string& owner : std::exchange(changed_, {})) {
    wire::Holdings::Counts& counts = (*message.mutable_owners())[owner];
    counts.set_objects(link_.ownership.holdings_of(owner).objects.size());
    counts.set_movable(link_.ownership.holdings_of(owner).movable.size());
  }
  link_.messenger.broadcast(std::move(envelope));
}

}  // namespace stillpoint::engine::cluster
