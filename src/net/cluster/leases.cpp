#include "net/cluster/leases.h"

#include "net/cluster/archive.h"
#include "net/transport/crypto.h"

namespace stillpoint::engine::cluster {
namespace {

using net::Clock;
using std::chrono::milliseconds;

constexpr milliseconds renewal_period{1000};
constexpr milliseconds round_period{100};
/// This extra wait lets the node with the first claim go first, and lets a live holder reclaim its own lease.
constexpr milliseconds grace_period{1500};

}  // namespace

Leases::Leases(const Streams& streams, std::string node)
    : streams_(streams), node_(std::move(node)), thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Leases::set_plan(Plan plan) {
  const std::scoped_lock lock(mutex_);
  urgent_ |= !plan.transfers.empty() || plan.orphans != plan_.orphans;
  plan.transfers.merge(plan_.transfers);
  plan_ = std::move(plan);
  planned_ = Clock::now();
  if (urgent_) wake_.notify_all();
}

Clock::time_point Leases::until(const Area& region, const std::string& term) const {
  const std::scoped_lock lock(mutex_);
  const auto found = grants_.find(region);
  return found != grants_.end() && found->second.term == term ? found->second.until : Clock::time_point();
}

std::uint64_t Leases::fence_of(const Area& region) const {
  const std::scoped_lock lock(mutex_);
  const auto found = grants_.find(region);
  return found != grants_.end() ? found->second.fence : 0;
}

bool Leases::has_transfers() const {
  const std::scoped_lock lock(mutex_);
  return transferring_ || !plan_.transfers.empty();
}

bool Leases::write(const Area& region, const std::string& value) {
  Lease& lease = leases_[region];
  const Clock::time_point sent = Clock::now();
  const std::optional<std::uint64_t> revision = streams_.set_lease(region.name(), value, lease.revision);
  if (revision) std::tie(lease.revision, lease.since) = std::tie(*revision, sent);
  return revision.has_value();
}

void Leases::renew(const Area& region) {
  Lease& lease = leases_[region];
  lease.fenced = {};
  if (Clock::now() - lease.since < renewal_period) return;
  if (write(region, node_)) {
    const std::scoped_lock lock(mutex_);
    grants_[region].until = lease.since + lease_duration;
  } else if (const Message found = streams_.lease(region.name()); found.bytes == node_) {
    // An earlier renewal succeeded although it was not acknowledged.
    lease.revision = found.sequence;
  }
}

void Leases::claim(const Area& region, bool first, const Plan& plan) {
  Lease& lease = leases_[region];
  if (Clock::now() - lease.fenced < lease_duration / 2) return;
  const std::string name = region.name();
  const Message found = streams_.lease(name);
  if (std::exchange(lease.revision, found.sequence) != found.sequence || lease.since == Clock::time_point())
    lease.since = Clock::now();
  milliseconds wait = first ? milliseconds(0) : grace_period;
  if (!found.bytes.empty()) wait += lease_duration + (plan.alive.contains(found.bytes) ? grace_period : round_period);
  if (found.bytes != node_ && Clock::now() - lease.since < wait) return;

  // The last record is read before the lease is taken, so that a delayed claim cannot land after a later one.
  const std::string topic = "region." + name;
  const std::uint64_t last = streams_.last(topic, false).value_or(Message()).sequence;
  const std::uint64_t last_change = streams_.last(topic, false, Streams::Stream::changes).value_or(Message()).sequence;
  if (!write(region, node_)) return;
  wire::Record fence;
  fence.set_previous(last_change);
  const std::optional<std::uint64_t> fenced =
      streams_.append(topic, fence.SerializeAsString(), last_change, Streams::Stream::changes);
  if (!fenced) return;
  fence.Clear();
  const std::string term = net::random_hex(6);
  add_row(fence, store::Table::facts, Regions::holder_key(region), node_ + " " + term);
  {
    const std::scoped_lock lock(mutex_);
    grants_[region] = {term, lease.since + lease_duration, *fenced};
  }
  if (streams_.append(topic, fence.SerializeAsString(), last)) lease.fenced = Clock::now();
}

void Leases::run(const std::stop_token& stop) {
  const auto is_urgent = [this] { return std::exchange(urgent_, false); };
  for (std::unique_lock lock(mutex_); !stop.stop_requested(); wake_.wait_for(lock, stop, round_period, is_urgent)) {
    if (Clock::now() - planned_ > renewal_period) continue;
    const Plan plan = plan_;
    transferring_ = !std::exchange(plan_.transfers, {}).empty();
    lock.unlock();
    try {
      for (const auto& [region, successor] : plan.transfers) write(region, successor);
      for (const Area& region : plan.held) renew(region);
      // Claiming stops in time to renew the leases just taken, however many orphans remain.
      const Clock::time_point limit = Clock::now() + renewal_period / 2;
      for (const auto& [region, first] : plan.orphans) {
        if (Clock::now() < limit) claim(region, first, plan);
      }
    } catch (const Outage&) {
      // No holder could renew during the outage, so each gets time to reclaim its own lease.
      for (const auto& [region, first] : plan.orphans)
        leases_[region].since = std::max(leases_[region].since, Clock::now() - lease_duration);
    }
    std::erase_if(leases_, [&](const auto& entry) {
      return !plan.held.contains(entry.first) && !plan.orphans.contains(entry.first) &&
             Clock::now() - entry.second.fenced > lease_duration;
    });
    lock.lock();
    transferring_ = false;
  }
}

}  // namespace stillpoint::engine::cluster
