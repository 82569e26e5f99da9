#include "net/cluster/leases.h"

#include "net/cluster/archive.h"
#include "net/transport/crypto.h"

namespace stillpoint::engine::cluster {
namespace {

using net::Clock;
using std::chrono::milliseconds;

constexpr milliseconds renewal_period{1000};
constexpr milliseconds round_period{100};
/// For the node that has the first claim to go first, and for one that is alive to take back its own.
constexpr milliseconds courtesy{1500};

}  // namespace

Leases::Leases(const Streams& streams, std::string node)
    : streams_(streams), node_(std::move(node)), thread_([this] { run(); }) {}

Leases::~Leases() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_all();
  thread_.join();
}

void Leases::follow(Plan plan) {
  const std::scoped_lock lock(mutex_);
  const bool urgent = !plan.gifts.empty() || plan.orphans != plan_.orphans;
  plan.gifts.merge(plan_.gifts);
  plan_ = std::move(plan);
  planned_ = Clock::now();
  if (urgent) wake_.notify_all();
}

Clock::time_point Leases::until(const Area& region, const std::string& tenure) const {
  const std::scoped_lock lock(mutex_);
  const auto found = terms_.find(region);
  return found != terms_.end() && found->second.tenure == tenure ? found->second.until : Clock::time_point();
}

bool Leases::has_gifts() const {
  const std::scoped_lock lock(mutex_);
  return giving_ || !plan_.gifts.empty();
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
    terms_[region].until = lease.since + term;
  } else if (const Message found = streams_.lease(region.name()); found.bytes == node_) {
    // A renewal that was not acknowledged has got through.
    lease.revision = found.sequence;
  }
}

void Leases::claim(const Area& region, bool first, const Plan& plan) {
  Lease& lease = leases_[region];
  if (Clock::now() - lease.fenced < term / 2) return;
  const std::string name = region.name();
  const Message found = streams_.lease(name);
  if (std::exchange(lease.revision, found.sequence) != found.sequence || lease.since == Clock::time_point())
    lease.since = Clock::now();
  milliseconds wait = first ? milliseconds(0) : courtesy;
  if (!found.bytes.empty()) wait += term + (plan.alive.contains(found.bytes) ? courtesy : round_period);
  if (found.bytes != node_ && Clock::now() - lease.since < wait) return;

  // Read before the lease is taken, so that a claim which is held up cannot land after a later one.
  const std::string topic = "region." + name;
  const std::uint64_t last = streams_.last(topic, false).value_or(Message()).sequence;
  if (!write(region, node_)) return;
  wire::Record fence;
  const std::string tenure = net::random_hex(6);
  add_row(fence, store::Table::facts, Regions::holder_key(region), node_ + " " + tenure);
  {
    const std::scoped_lock lock(mutex_);
    terms_[region] = {tenure, lease.since + term};
  }
  if (streams_.append(topic, fence.SerializeAsString(), last)) lease.fenced = Clock::now();
}

void Leases::run() {
  for (std::unique_lock lock(mutex_); !stopping_; wake_.wait_for(lock, round_period)) {
    if (Clock::now() - planned_ > renewal_period) continue;
    const Plan plan = plan_;
    giving_ = !std::exchange(plan_.gifts, {}).empty();
    lock.unlock();
    try {
      for (const auto& [region, successor] : plan.gifts) write(region, successor);
      for (const Area& region : plan.held) renew(region);
      // However many there are to claim, those just taken are soon renewed.
      const Clock::time_point limit = Clock::now() + renewal_period / 2;
      for (const auto& [region, first] : plan.orphans) {
        if (Clock::now() < limit) claim(region, first, plan);
      }
    } catch (const Outage&) {
      // No one could renew, so each gets the time to take back its own.
      for (const auto& [region, first] : plan.orphans)
        leases_[region].since = std::max(leases_[region].since, Clock::now() - term);
    }
    std::erase_if(leases_, [&](const auto& entry) {
      return !plan.held.contains(entry.first) && !plan.orphans.contains(entry.first) &&
             Clock::now() - entry.second.fenced > term;
    });
    lock.lock();
    giving_ = false;
    if (stopping_) break;
  }
}

}  // namespace stillpoint::engine::cluster
