#include "net/cluster/command_router.h"

#include "net/server/http_error.h"
#include "net/server/replication/visibility.h"

namespace stillpoint::engine::cluster {
namespace {

using net::Clock;

constexpr std::chrono::seconds timeout{10};
constexpr std::chrono::milliseconds repeat_period{500};
constexpr std::chrono::milliseconds retry_pause{20};
constexpr std::size_t max_pending = 16384;
constexpr std::size_t max_remembered_homes = 20000;

server::Outcome unknown() { return {504, "the cluster did not answer in time, so it may or may not have been done"}; }

}  // namespace

void CommandRouter::send(wire::ForwardedCommand command, server::Completion done) {
  if (pending_.size() >= max_pending) return done({503, "too many changes are waiting for the cluster: try again"});
  command.set_node(local_.id);
  pending_[++last_] = {std::move(command), std::move(done), Clock::now() + timeout};
  update(last_, Clock::now());
}

std::optional<ObjectId> object_of(const wire::ForwardedCommand::Action& action) {
  if (action.request().has_add() && !action.json().empty())
    return protocol::decode_id(action.request().add().assembly().parent());
  return server::target_of(action.request(),
                           action.vehicle().empty() ? ObjectId() : protocol::decode_id(action.vehicle()));
}

bool is_edit(const wire::ForwardedCommand::Action& action) { return !action.request().has_add() && !object_of(action); }

std::optional<Area> CommandRouter::region_for(Pending& pending) const {
  const wire::ForwardedCommand& command = pending.command;
  for (const wire::ForwardedCommand::Action& action : command.actions()) {
    const std::optional<ObjectId> id = object_of(action);
    if (!id) continue;
    std::optional<Area> home = std::exchange(pending.home, std::nullopt);
    if (!home && !pending.must_search) {
      const Object* const object = local_.world.objects.find(*id);
      if (object != nullptr && !object->network.player) home = local_.holdings.home_of(*object);
      for (const auto& homes : homes_) {
        if (const auto known = homes.find(*id); !home && known != homes.end()) home = known->second;
      }
    }
    return home ? std::optional(local_.regions.region_containing(*home)) : std::nullopt;
  }
  // Edits, presences and the world file's new objects all go to the region "world".
  if (command.actions().empty() || !command.actions(0).request().add().has_pose() || !command.seed().empty() ||
      std::ranges::any_of(command.actions(), is_edit))
    return Area();
  return local_.regions.region_containing(Area::of(local_.world, command.actions(0).request().add()));
}

void CommandRouter::remember(const ObjectId& id, const Area& home) {
  if (homes_[0].size() >= max_remembered_homes) homes_[1] = std::exchange(homes_[0], {});
  homes_[0][id] = home;
}

void CommandRouter::search_object(std::uint64_t number, const ObjectId& id) {
  pending_.at(number).is_waiting = true;
  // The holder decides what the sender may know of the object.
  local_.queries.ask({.account = {.admin = true}, .id = id}, [this, number, id](const server::Outcome& outcome,
                                                                                const server::ObjectPage& page) {
    const auto found = pending_.find(number);
    if (found == pending_.end()) return;
    if (!outcome.failure.empty()) return finish(number, {503, outcome.failure + ", so it was not done"});
    if (page.entries.empty() || page.entries.front().home == ObjectQueries::no_home)
      return finish(number, {404, server::no_such_object(id).what()});
    Pending& pending = found->second;
    pending.is_waiting = false;
    remember(id, pending.home.emplace(Area::from_bits(local_.world, page.entries.front().home).value_or(Area())));
    update(number, Clock::now());
  });
}

void CommandRouter::search_receipts(const Area& region, const std::string& term) {
  std::vector<std::uint64_t> numbers;
  std::uint64_t after = UINT64_MAX;
  for (auto& [number, pending] : pending_) {
    if (pending.command.term() != term || std::exchange(pending.is_waiting, true)) continue;
    numbers.push_back(number);
    after = std::min(after, pending.command.after());
  }
  local_.workers.post([this, region, after, numbers] {
    std::optional<std::vector<wire::Receipt>> receipts;
    try {
      receipts = local_.archive.receipts_since(region, after);
    } catch (const std::exception&) {
      receipts.reset();
    }
    local_.loop.post([this, receipts = std::move(receipts), numbers] {
      for (const wire::Receipt& receipt : receipts.value_or(std::vector<wire::Receipt>())) handle(receipt);
      for (const std::uint64_t number : numbers) {
        if (pending_.contains(number)) receipts ? renumber(number) : finish(number, unknown());
      }
    });
  });
}

void CommandRouter::finish(std::uint64_t number, const server::Outcome& outcome) {
  if (const auto pending = pending_.extract(number)) pending.mapped().done(outcome);
}

void CommandRouter::renumber(std::uint64_t number) {
  auto pending = pending_.extract(number);
  pending.key() = ++last_;
  pending.mapped().command.clear_term();
  pending.mapped().is_waiting = false;
  pending.mapped().must_search = true;
  pending.mapped().due = Clock::now() + retry_pause;
  pending_.insert(std::move(pending));
}

void CommandRouter::handle(const wire::Receipt& receipt) {
  const auto found = pending_.find(receipt.command());
  if (receipt.node() != local_.id || found == pending_.end()) return;
  const wire::ForwardedCommand& command = found->second.command;
  server::Outcome outcome;
  for (const wire::Answer& answer : receipt.answer().changes()) outcome.effects.push_back(server::effect_of(answer));
  if (outcome.effects.size() == 1) {
    outcome.effects.front().json = receipt.json();
    if (const wire::Thing& added = command.actions(0).request().add(); added.has_pose())
      remember(outcome.effects.front().object, Area::of(local_.world, added));
  }
  finish(receipt.command(), outcome);
}

void CommandRouter::handle(const wire::Rejection& rejection) {
  if (!pending_.contains(rejection.command())) return;
  if (rejection.status() != 0)
    return finish(rejection.command(), {static_cast<int>(rejection.status()), rejection.failure()});
  renumber(rejection.command());
}

void CommandRouter::update(std::uint64_t number, Clock::time_point now) {
  const auto found = pending_.find(number);
  if (found == pending_.end()) return;
  Pending& pending = found->second;
  auto& [command, done, limit, due, region, is_waiting, must_search, home] = pending;
  if (!is_waiting && !command.term().empty() && command.term() != local_.regions.holder(region).term)
    return search_receipts(region, command.term());
  if (now > limit) {
    return finish(number,
                  command.term().empty()
                      ? server::Outcome{503, "no node has taken up that region yet, so it was not done: try again"}
                      : unknown());
  }
  // A node that is behind would route by information that is out of date.
  if (is_waiting || now < due || !local_.reader.failure().empty()) return;
  if (command.term().empty()) {
    try {
      const std::optional<Area> found_region = region_for(pending);
      for (const wire::ForwardedCommand::Action& action : command.actions()) {
        if (const std::optional<ObjectId> id = object_of(action); id && !found_region)
          return search_object(number, *id);
      }
      region = found_region.value_or(Area());
    } catch (const Error& error) {
      return finish(number, {server::status_of(error), error.what()});
    }
    command.set_number(number);
    command.set_region(region.name());
    command.set_term(local_.regions.holder(region).term);
    command.set_after(std::max(command.after(), local_.reader.applied()));
    if (command.term().empty()) return;
  }
  wire::Envelope envelope;
  *envelope.mutable_command() = command;
  local_.messenger.send(local_.regions.holder(region).node, std::move(envelope));
  due = now + repeat_period;
}

void CommandRouter::update() {
  std::vector<std::uint64_t> numbers;
  numbers.reserve(pending_.size());
  for (const auto& [number, pending] : pending_) numbers.push_back(number);
  const Clock::time_point now = Clock::now();
  for (const std::uint64_t number : numbers) update(number, now);
}

void CommandRouter::abandon_all() {
  for (const auto& [number, pending] : std::exchange(pending_, {})) pending.done(unknown());
}

}  // namespace stillpoint::engine::cluster
