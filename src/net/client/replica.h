#pragma once

#include <unordered_map>

#include "net/client/edit_coverage.h"
#include "net/client/timeline.h"
#include "net/protocol/codec.h"
#include "net/transport/websocket.h"

namespace stillpoint::engine::client {

using net::Clock;
using Edits = std::map<std::uint64_t, std::shared_ptr<const wire::Edit>>;

/// A client's copy of one of the server's objects.
struct RemoteObject {
  /// The object, with the most recent motion that was received. Its model is only a hash.
  Object object;
  std::uint64_t revision = 0;  ///< Changes each time that the server sends the whole object.
  std::size_t bytes = 0;       ///< The size of the object's message, which counts toward the memory limit.

  Timeline timeline;
};

/// The state that a server has sent to a client: the nearby objects, the edits and the clock. It needs no ground.
class Replica {
 public:
  /// Throws `Error` if the update is invalid, or would take too much memory.
  void apply(const wire::Update& update, Clock::time_point now);
  void clear();

  /// A client that shows nothing can turn this off. Its objects then have only their latest poses.
  bool keeps_timelines = true;

  /// Returns the objects, keyed by their protocol handles.
  [[nodiscard]] const std::unordered_map<std::uint32_t, RemoteObject>& objects() const { return objects_; }
  /// Returns a counter that increases whenever an object is sent whole.
  [[nodiscard]] std::uint64_t object_changes() const { return revisions_; }
  [[nodiscard]] const Edits& edits() const { return edits_; }
  /// Returns a counter that increases whenever `edits` changes.
  [[nodiscard]] std::uint64_t edit_changes() const { return edit_changes_; }
  /// Says where `edits` is complete. The pointer changes whenever the coverage does.
  [[nodiscard]] const std::shared_ptr<const EditCoverage>& coverage() const { return coverage_; }
  /// Returns the client's own player as others see it, or null until it arrives. The pointer changes with each update
  /// to the player.
  [[nodiscard]] const std::shared_ptr<const Object>& self() const { return self_; }
  /// Estimates the server's clock. It extrapolates with the steady clock, so this machine's date has no effect.
  [[nodiscard]] WorldTime time(Clock::time_point now) const;
  /// Returns the instant to show, which is just so far behind that clock that the next update has nearly always come.
  [[nodiscard]] WorldTime shown_time(Clock::time_point now) const;
  /// Returns the time of the last update.
  [[nodiscard]] WorldTime latest_time() const { return latest_; }
  /// Returns null for an object that the client does not have.
  [[nodiscard]] const RemoteObject* find(const ObjectId& id) const;

  /// What the server says about the client's own player.
  struct Own {
    std::optional<Abilities> abilities;
    protocol::Ride seat;
    bool drives = false;
    /// The state of the vehicle that it drives, as of the last update.
    struct Driven {
      protocol::Pose pose;
      WorldTime input_time{};
      double fuel = 0.0;
      bool predictable = false;
    };
    std::optional<Driven> driven;
  };
  [[nodiscard]] const Own& own() const { return own_; }
  /// Returns the sum of the pushes since the last call.
  glm::dvec3 take_push() { return std::exchange(push_, glm::dvec3(0.0)); }

 private:
  RemoteObject& at(std::uint32_t handle);
  void remove_object(std::uint32_t handle);
  void remove_edit(std::uint64_t id);
  void apply_own(const wire::Update& update);
  void apply_poses(const wire::Update& update);
  void sync_clock(WorldTime server_time, Clock::time_point now);

  std::unordered_map<std::uint32_t, RemoteObject> objects_;
  std::vector<RemoteObject*> by_handle_;  ///< An index into `objects_`, because moves are looked up very often.
  std::unordered_map<ObjectId, const RemoteObject*, ObjectIdHash> by_id_;
  Own own_;
  glm::dvec3 push_{0.0};
  Edits edits_;
  std::shared_ptr<const EditCoverage> coverage_ = std::make_shared<EditCoverage>();
  std::shared_ptr<const Object> self_;
  std::uint64_t revisions_ = 0;
  std::uint64_t edit_changes_ = 0;
  std::size_t bytes_ = 0;
  WorldTime latest_{};
  double jitter_ = 0.0;  ///< By how many seconds the latest of the recent updates was late.
  WorldTime time_{};
  Clock::time_point time_at_;
};

}  // namespace stillpoint::engine::client
