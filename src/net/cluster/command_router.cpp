#include "net/cluster/command_router.h"

#include "net/server/http_error.h"

namespace stillpoint::engine::cluster {
namespace {

using net::Clock;

constexpr std::chrono::seconds timeout{10};
constexpr std::chrono::milliseconds repeat_period{500};
constexpr std::chrono::milliseconds retry_pause{20};
constexpr std::size_t max_pending = 16384;

server::Outcome unknown() { return {504, "the cluster did not answer in time, so it may or may not have been done"}; }

}  // namespace

void CommandRouter::send(wire::ForwardedCommand command, server::Completion done) {
  if (pending_.size() >= max_pending) return done({503, "too many changes are waiting for the cluster: try again"});
  command.set_node(local_.id);
  pending_[++last_] = {std::move(command), std::move(done), Clock::now() + timeout};
  update(last_, Clock::now());
}

Area CommandRouter::region_for(const wire::ForwardedCommand& command) const {
  const wire::Request& request = command.request();
  if (const std::optional<ObjectId> id = server::target_of(request))
    return local_.ownership.region_of(local_.permissions.changeable_object({command.account(), command.admin()}, *id));
  // Edits, presences and the world file's new objects all go to the region "world".
  if (!request.add().has_pose() || !command.seed().empty()) return {};
  protocol::Pose pose = protocol::decode(request.add().pose());
  check_frame(pose.frame, local_.world.bodies.size());
  return local_.regions.region_containing(Area::at(local_.world, pose.frame, pose.motion.position));
}

void CommandRouter::finish(std::uint64_t number, const server::Outcome& outcome) {
  if (const auto pending = pending_.extract(number)) pending.mapped().done(outcome);
}

void CommandRouter::renumber(std::uint64_t number) {
  auto pending = pending_.extract(number);
  pending.key() = ++last_;
  pending.mapped().command.clear_term();
  pending.mapped().due = Clock::now() + retry_pause;
  pending_.insert(std::move(pending));
}

void CommandRouter::handle(const wire::Receipt& receipt) {
  if (receipt.node() != local_.id) return;
  finish(receipt.command(), {.object = receipt.object().empty() ? ObjectId() : protocol::decode_id(receipt.object()),
                             .edit = receipt.edit(),
                             .moved = protocol::decode(receipt.volumes())});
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
  auto& [command, done, limit, due, region] = found->second;
  if (!command.term().empty() && command.term() != local_.regions.holder(region).term) return renumber(number);
  if (now > limit) {
    return finish(number,
                  command.term().empty()
                      ? server::Outcome{503, "no node has taken up that region yet, so it was not done: try again"}
                      : unknown());
  }
  // A node that is behind would route by information that is out of date.
  if (now < due || !local_.reader.failure().empty()) return;
  if (command.term().empty()) {
    try {
      region = region_for(command);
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
  local_.messenger.send(local_.regions.holder(region).node, envelope.SerializeAsString());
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
