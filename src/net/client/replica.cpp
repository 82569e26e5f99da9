#include "net/client/replica.h"

#include "base/checks.h"
#include "net/protocol/numbers.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::client {
namespace {

constexpr std::size_t max_bytes = std::size_t{512} << 20;
/// The instant that is shown is this many seconds behind the server's clock, plus the jitter up to the second number.
constexpr double least_delay = 0.1;
constexpr double max_jitter = 0.3;

}  // namespace

const RemoteObject* Replica::find(const ObjectId& id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : found->second;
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
  if (find(removed.mapped().object.id) == &removed.mapped()) by_id_.erase(removed.mapped().object.id);
}

void Replica::remove_edit(std::uint64_t id) {
  ++edit_changes_;
  if (const auto removed = edits_.extract(id)) bytes_ -= sizeof(RemoteObject) + 8 * removed.mapped()->ByteSizeLong();
}

void Replica::clear() {
  objects_.clear();
  by_handle_.clear();
  by_id_.clear();
  own_ = {};
  edits_.clear();
  coverage_ = std::make_shared<EditCoverage>();
  bytes_ = 0;
  ++edit_changes_;
}

WorldTime Replica::time(Clock::time_point now) const {
  return time_ + std::chrono::duration_cast<WorldTime>(now - time_at_);
}

WorldTime Replica::shown_time(Clock::time_point now) const { return time(now) - world_time(least_delay + jitter_); }

void Replica::sync_clock(WorldTime server_time, Clock::time_point now) {
  // Network delay only ever makes an update late, so the clock follows an early update quickly and a late one slowly. A
  // large difference means that the server's clock was set.
  const WorldTime ahead = server_time - time(now);
  const bool was_set = std::chrono::abs(ahead) > std::chrono::seconds(2);
  time_ = was_set ? server_time : time(now) + ahead / (ahead.count() > 0 ? 4 : 50);
  time_at_ = now;
  latest_ = server_time;
  jitter_ = was_set ? 0.0 : std::clamp(-seconds_of(ahead) - least_delay / 4, 0.995 * jitter_, max_jitter);
}

void Replica::apply(const wire::Update& update, Clock::time_point now) {
  sync_clock(protocol::decode_time(update.time()), now);
  apply_own(update);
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
    RemoteObject remote{
        .object = protocol::decode(entry.thing()), .revision = ++revisions_, .bytes = entry.ByteSizeLong()};
    // An object that is sent again goes on from where it is shown.
    if (const RemoteObject* const known = find(remote.object.id);
        known != nullptr && known->object.frame == remote.object.frame && remote.object.mobility != Mobility::fixed)
      remote.timeline = known->timeline;
    remote.timeline.add(latest_, remote.object.motion, true);
    remove_object(entry.handle());
    bytes_ += remote.bytes;
    by_handle_.resize(std::max<std::size_t>(by_handle_.size(), entry.handle() + 1));
    RemoteObject& stored = objects_.emplace(entry.handle(), std::move(remote)).first->second;
    by_id_[stored.object.id] = by_handle_[entry.handle()] = &stored;
  }
  if (bytes_ > max_bytes) throw Error("what it has sent is past the limit of 512 MiB");
  apply_poses(update);
}

void Replica::apply_own(const wire::Update& update) {
  if (update.has_abilities()) own_.abilities = protocol::decode(update.abilities());
  if (update.has_seat()) {
    own_.seat = protocol::decode(update.seat().ride());
    own_.drives = update.seat().drives();
  }
  own_.driven.reset();
  if (update.has_driven()) {
    const wire::Update::Driven& driven = update.driven();
    own_.driven = {protocol::decode(driven.pose()), protocol::decode_time(driven.input_time()), driven.fuel(),
                   driven.predictable()};
  }
  for (const wire::Update::Push& push : update.pushes())
    push_ += check_length("a push", protocol::read_vector<3>(push.velocity(), "a push"), 1e4);
}

void Replica::apply_poses(const wire::Update& update) {
  for (const wire::Update::Placing& placing : update.placed()) {
    RemoteObject& remote = at(placing.handle());
    const protocol::Pose pose = protocol::decode(placing.pose());
    if (pose.frame != remote.object.frame) remote.timeline.clear();
    remote.timeline.add(latest_, pose.motion, true);
    remote.object.frame = pose.frame;
    remote.object.motion = pose.motion;
  }
  if (update.moves_size() % protocol::move_numbers != 0) throw Error("the moves end in the middle of one");
  for (std::span<const std::int32_t> numbers(update.moves().data(), update.moves_size()); !numbers.empty();
       numbers = numbers.subspan(protocol::move_numbers)) {
    RemoteObject& remote = at(numbers.front());
    Motion& motion = remote.object.motion;
    protocol::apply_move(numbers.first<protocol::move_numbers>(), motion.position, motion.rotation);
    if (glm::dot(motion.rotation, motion.rotation) < 0.25) throw Error("a rotation has shrunk to nothing");
    if (keeps_timelines) remote.timeline.add(latest_, {motion.position, motion.rotation}, false);
  }
  for (const wire::Update::Rider& rider : update.riders()) {
    RemoteObject& remote = at(rider.handle());
    const Object& carrier = at(rider.carrier()).object;
    const glm::vec4 parts = protocol::read_vector<4>(rider.rotation(), "the rotation");
    const protocol::Ride ride{
        carrier.id,
        check_length("the position on the carrier",
                     glm::dvec3(protocol::read_vector<3>(rider.position(), "the position")), 1e7),
        check_rotation("the rotation on the carrier", glm::dquat(parts.w, parts.x, parts.y, parts.z))};
    remote.timeline.add(latest_, ride);
    remote.object.frame = carrier.frame;
    remote.object.motion = ride.on({carrier.motion.position, glm::normalize(carrier.motion.rotation)});
  }
}

}  // namespace stillpoint::engine::client
