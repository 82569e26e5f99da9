#include "net/cluster/dispatcher.h"

#include "net/server/refusal.h"

namespace stillpoint::engine::cluster {
namespace {

using net::Clock;

constexpr std::chrono::seconds patience{10};
constexpr std::chrono::milliseconds repeat_period{500};
constexpr std::chrono::milliseconds retry_pause{20};
constexpr std::size_t max_errands = 16384;

server::Outcome unknown() { return {504, "the cluster did not answer in time, so it may or may not have been done"}; }

}  // namespace

void Dispatcher::send(wire::Errand errand, server::Done done) {
  if (errands_.size() >= max_errands) return done({503, "too many changes are waiting for the cluster: try again"});
  errand.set_node(node_);
  errands_[++last_] = {std::move(errand), std::move(done), Clock::now() + patience};
  tend(last_, Clock::now());
}

void Dispatcher::finish(std::uint64_t number, const server::Outcome& outcome) {
  if (const auto pending = errands_.extract(number)) pending.mapped().done(outcome);
}

std::uint64_t Dispatcher::renumber(std::uint64_t number) {
  auto pending = errands_.extract(number);
  pending.key() = ++last_;
  pending.mapped().errand.clear_tenure();
  pending.mapped().due = Clock::now() + retry_pause;
  errands_.insert(std::move(pending));
  return last_;
}

void Dispatcher::take(const wire::Receipt& receipt) {
  if (receipt.node() != node_) return;
  finish(receipt.errand(), {.object = receipt.object().empty() ? ObjectId() : protocol::decode_id(receipt.object()),
                            .edit = receipt.edit()});
}

void Dispatcher::take(const wire::Verdict& verdict) {
  if (!errands_.contains(verdict.errand())) return;
  if (verdict.status() != 0) return finish(verdict.errand(), {static_cast<int>(verdict.status()), verdict.failure()});
  renumber(verdict.errand());
}

void Dispatcher::tend(std::uint64_t number, Clock::time_point now) {
  const auto found = errands_.find(number);
  if (found == errands_.end()) return;
  auto& [errand, done, limit, due, region] = found->second;
  if (!errand.tenure().empty() && errand.tenure() != regions_.holder(region).tenure) {
    renumber(number);
    return;
  }
  if (now > limit) {
    return finish(number,
                  errand.tenure().empty()
                      ? server::Outcome{503, "no node has taken up that region yet, so it was not done: try again"}
                      : unknown());
  }
  // A node that is behind would send what it has since heard to be out of date.
  if (now < due || !follower_.failure().empty()) return;
  if (errand.tenure().empty()) {
    try {
      region = route_(errand);
    } catch (const Error& error) {
      return finish(number, {server::status_of(error), error.what()});
    }
    errand.set_number(number);
    errand.set_region(region.name());
    errand.set_tenure(regions_.holder(region).tenure);
    errand.set_after(std::max(errand.after(), follower_.applied()));
    if (errand.tenure().empty()) return;
  }
  wire::Letter letter;
  *letter.mutable_errand() = errand;
  mail_(regions_.holder(region).node, letter.SerializeAsString());
  due = now + repeat_period;
}

void Dispatcher::tend() {
  std::vector<std::uint64_t> numbers;
  numbers.reserve(errands_.size());
  for (const auto& [number, pending] : errands_) numbers.push_back(number);
  const Clock::time_point now = Clock::now();
  for (const std::uint64_t number : numbers) tend(number, now);
}

void Dispatcher::give_up() {
  for (const auto& [number, pending] : std::exchange(errands_, {})) pending.done(unknown());
}

}  // namespace stillpoint::engine::cluster
