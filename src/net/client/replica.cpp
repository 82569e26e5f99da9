#include "net/client/replica.h"

#include "base/checks.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::client {
namespace {

constexpr std::size_t max_bytes = std::size_t{512} << 20;
/// No thing is told of less often while it moves.
constexpr double longest_period = 0.5;
/// A move that is so much longer than the thing's speed explains, in meters, is shown as the jump that it is.
constexpr double jump = 200.0;

/// Gives the speed that it was shown with.
double set_off(Remote& remote, WorldTime told, Clock::time_point now) {
  const Motion shown = remote.shown(now);
  remote.from = shown.position;
  remote.from_rotation = shown.rotation;
  remote.since = now;
  remote.seconds =
      std::clamp(seconds_of(told - std::exchange(remote.told, told)), 0.0, longest_period) + protocol::tick_seconds;
  return glm::length(shown.velocity);
}

}  // namespace

Motion Remote::shown(Clock::time_point now) const {
  const Motion& last = object.motion;
  const double share = seconds > 0.0 ? net::seconds_between(since, now) / seconds : 1.0;
  if (share >= 1.0) return {last.position, glm::normalize(last.rotation)};
  const glm::dvec3 way = last.position - from;
  const glm::dquat end = glm::dot(last.rotation, from_rotation) < 0.0 ? -last.rotation : last.rotation;
  return {from + way * share, glm::normalize(from_rotation * (1.0 - share) + end * share), way / seconds};
}

Remote& Replica::at(std::uint32_t handle) {
  if (handle >= by_handle_.size() || by_handle_[handle] == nullptr) throw Error("a thing has moved that never entered");
  return *by_handle_[handle];
}

void Replica::forget(std::uint32_t handle) {
  const auto gone = things_.extract(handle);
  if (!gone) return;
  bytes_ -= gone.mapped().bytes;
  by_handle_[handle] = nullptr;
}

void Replica::forget_edit(std::uint64_t id) {
  ++edit_changes_;
  if (const auto gone = edits_.extract(id)) bytes_ -= sizeof(Remote) + 8 * gone.mapped()->ByteSizeLong();
}

void Replica::clear() {
  things_.clear();
  by_handle_.clear();
  edits_.clear();
  coverage_ = std::make_shared<EditCoverage>();
  bytes_ = 0;
  ++edit_changes_;
}

WorldTime Replica::time(Clock::time_point now) const {
  return time_ + std::chrono::duration_cast<WorldTime>(now - time_at_);
}

void Replica::follow_clock(WorldTime told, Clock::time_point now) {
  // An update is only ever late, so the earliest say the most.
  const WorldTime ahead = told - time(now);
  time_ = std::chrono::abs(ahead) > std::chrono::seconds(2) ? told : time(now) + ahead / (ahead.count() > 0 ? 4 : 50);
  time_at_ = now;
}

void Replica::apply(const wire::Update& update, Clock::time_point now) {
  const WorldTime told(update.time());
  check_range("the time", seconds_of(told), -max_seconds, max_seconds);
  follow_clock(told, now);
  for (const std::uint64_t id : update.undone()) forget_edit(id);
  for (const wire::Edit& edit : update.edits()) {
    forget_edit(edit.id());
    edits_[edit.id()] = std::make_shared<wire::Edit>(edit);
    bytes_ += sizeof(Remote) + 8 * edit.ByteSizeLong();
  }
  if (update.has_coverage()) coverage_ = std::make_shared<EditCoverage>(coverage_->with(update.coverage()));
  if (update.has_self()) {
    check_data(update.self().data());
    self_ = std::make_shared<Object>(protocol::decode(update.self()));
  }
  for (const std::uint32_t handle : update.left()) forget(handle);
  for (const wire::Update::Entry& entry : update.entered()) {
    if (entry.handle() >= protocol::max_handles) throw Error("a handle is past its limit");
    forget(entry.handle());
    Remote remote{.object = protocol::decode(entry.thing()),
                  .revision = ++revisions_,
                  .bytes = entry.ByteSizeLong(),
                  .told = told};
    bytes_ += remote.bytes;
    by_handle_.resize(std::max<std::size_t>(by_handle_.size(), entry.handle() + 1));
    by_handle_[entry.handle()] = &things_.emplace(entry.handle(), std::move(remote)).first->second;
  }
  if (bytes_ > max_bytes) throw Error("what it has sent is past the limit of 512 MiB");
  for (const wire::Update::Placing& placing : update.placed()) {
    Remote& remote = at(placing.handle());
    const protocol::Pose pose = protocol::decode(placing.pose());
    set_off(remote, told, now);
    if (pose.frame != remote.object.frame ||
        glm::distance(pose.motion.position - Position{}, remote.from - Position{}) > jump)
      remote.seconds = 0.0;
    remote.object.frame = pose.frame;
    remote.object.motion = pose.motion;
  }
  if (update.moves_size() % protocol::move_numbers != 0) throw Error("the moves end in the middle of one");
  for (std::span<const std::int32_t> numbers(update.moves().data(), update.moves_size()); !numbers.empty();
       numbers = numbers.subspan(protocol::move_numbers)) {
    Remote& remote = at(numbers.front());
    Motion& motion = remote.object.motion;
    const double speed = set_off(remote, told, now) + glm::length(std::exchange(motion.velocity, {}));
    protocol::apply_move(numbers.first<protocol::move_numbers>(), motion.position, motion.rotation);
    if (glm::dot(motion.rotation, motion.rotation) < 0.25) throw Error("a rotation has shrunk to nothing");
    if (const double meters = glm::length(motion.position - remote.from);
        meters > jump + 3.0 * speed * remote.seconds) {
      // If the next is as long, it was speed after all.
      motion.velocity = (motion.position - remote.from) / std::exchange(remote.seconds, 0.0);
    }
  }
}

}  // namespace stillpoint::engine::client
