#include "net/client/replica.h"

#include "base/checks.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::client {
namespace {

constexpr std::size_t max_bytes = std::size_t{512} << 20;
/// A moving object is updated at least this often, in seconds.
constexpr double longest_period = 0.5;
/// A move that is this many meters longer than the object's speed explains is shown as a teleport.
constexpr double teleport_distance = 200.0;

/// Restarts an object's interpolation from where it is shown now. Returns the speed that it was shown with.
double restart_interpolation(RemoteObject& remote, WorldTime server_time, Clock::time_point now) {
  const Motion shown = remote.interpolated(now);
  remote.from = shown.position;
  remote.from_rotation = shown.rotation;
  remote.start = now;
  remote.seconds =
      std::clamp(seconds_of(server_time - std::exchange(remote.server_time, server_time)), 0.0, longest_period) +
      protocol::tick_seconds;
  return glm::length(shown.velocity);
}

}  // namespace

Motion RemoteObject::interpolated(Clock::time_point now) const {
  const Motion& last = object.motion;
  const double fraction = seconds > 0.0 ? net::seconds_between(start, now) / seconds : 1.0;
  if (fraction >= 1.0) return {last.position, glm::normalize(last.rotation)};
  const glm::dvec3 offset = last.position - from;
  const glm::dquat end = glm::dot(last.rotation, from_rotation) < 0.0 ? -last.rotation : last.rotation;
  return {from + offset * fraction, glm::normalize(from_rotation * (1.0 - fraction) + end * fraction),
          offset / seconds};
}

RemoteObject& Replica::at(std::uint32_t handle) {
  if (handle >= by_handle_.size() || by_handle_[handle] == nullptr) throw Error("a thing has moved that never entered");
  return *by_handle_[handle];
}

void Replica::remove_object(std::uint32_t handle) {
  const auto removed = objects_.extract(handle);
  if (!removed) return;
  bytes_ -= removed.mapped().bytes;
  by_handle_[handle] = nullptr;
}

void Replica::remove_edit(std::uint64_t id) {
  ++edit_changes_;
  if (const auto removed = edits_.extract(id)) bytes_ -= sizeof(RemoteObject) + 8 * removed.mapped()->ByteSizeLong();
}

void Replica::clear() {
  objects_.clear();
  by_handle_.clear();
  edits_.clear();
  coverage_ = std::make_shared<EditCoverage>();
  bytes_ = 0;
  ++edit_changes_;
}

WorldTime Replica::time(Clock::time_point now) const {
  return time_ + std::chrono::duration_cast<WorldTime>(now - time_at_);
}

void Replica::sync_clock(WorldTime server_time, Clock::time_point now) {
  // Network delay only ever makes an update late, so the clock follows an early update quickly and a late one slowly. A
  // large difference means that the server's clock was set.
  const WorldTime ahead = server_time - time(now);
  const bool was_set = std::chrono::abs(ahead) > std::chrono::seconds(2);
  time_ = was_set ? server_time : time(now) + ahead / (ahead.count() > 0 ? 4 : 50);
  time_at_ = now;
}

void Replica::apply(const wire::Update& update, Clock::time_point now) {
  const WorldTime server_time(update.time());
  check_range("the time", seconds_of(server_time), -max_seconds, max_seconds);
  sync_clock(server_time, now);
  for (const std::uint64_t id : update.undone()) remove_edit(id);
  for (const auto* edits : {&update.edits(), &update.strokes()}) {
    for (const wire::Edit& edit : *edits) {
      remove_edit(edit.id());
      edits_[edit.id()] = std::make_shared<wire::Edit>(edit);
      bytes_ += sizeof(RemoteObject) + 8 * edit.ByteSizeLong();
    }
  }
  if (update.has_coverage()) coverage_ = std::make_shared<EditCoverage>(coverage_->with(update.coverage()));
  if (update.has_self()) {
    check_data(update.self().data());
    self_ = std::make_shared<Object>(protocol::decode(update.self()));
  }
  for (const std::uint32_t handle : update.left()) remove_object(handle);
  for (const wire::Update::Entry& entry : update.entered()) {
    if (entry.handle() >= protocol::max_handles) throw Error("a handle is past its limit");
    remove_object(entry.handle());
    RemoteObject remote{.object = protocol::decode(entry.thing()),
                        .revision = ++revisions_,
                        .bytes = entry.ByteSizeLong(),
                        .server_time = server_time};
    bytes_ += remote.bytes;
    by_handle_.resize(std::max<std::size_t>(by_handle_.size(), entry.handle() + 1));
    by_handle_[entry.handle()] = &objects_.emplace(entry.handle(), std::move(remote)).first->second;
  }
  if (bytes_ > max_bytes) throw Error("what it has sent is past the limit of 512 MiB");
  for (const wire::Update::Placing& placing : update.placed()) {
    RemoteObject& remote = at(placing.handle());
    const protocol::Pose pose = protocol::decode(placing.pose());
    restart_interpolation(remote, server_time, now);
    if (pose.frame != remote.object.frame ||
        glm::distance(pose.motion.position - Position{}, remote.from - Position{}) > teleport_distance)
      remote.seconds = 0.0;
    remote.object.frame = pose.frame;
    remote.object.motion = pose.motion;
  }
  if (update.moves_size() % protocol::move_numbers != 0) throw Error("the moves end in the middle of one");
  for (std::span<const std::int32_t> numbers(update.moves().data(), update.moves_size()); !numbers.empty();
       numbers = numbers.subspan(protocol::move_numbers)) {
    RemoteObject& remote = at(numbers.front());
    Motion& motion = remote.object.motion;
    const double speed =
        restart_interpolation(remote, server_time, now) + glm::length(std::exchange(motion.velocity, {}));
    protocol::apply_move(numbers.first<protocol::move_numbers>(), motion.position, motion.rotation);
    if (glm::dot(motion.rotation, motion.rotation) < 0.25) throw Error("a rotation has shrunk to nothing");
    if (const double meters = glm::length(motion.position - remote.from);
        meters > teleport_distance + 3.0 * speed * remote.seconds) {
      // This is shown as a teleport, but its speed is kept, so that another move as long is shown as fast motion.
      motion.velocity = (motion.position - remote.from) / std::exchange(remote.seconds, 0.0);
    }
  }
}

}  // namespace stillpoint::engine::client
