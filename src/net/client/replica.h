#pragma once

#include <unordered_map>

#include "net/client/edit_coverage.h"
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

  // The object is interpolated from where it was shown when its last move arrived. The interpolation lasts one tick
  // longer than the interval between moves, so steady motion stays smooth even if the moves arrive unevenly.
  Position from;
  glm::dquat from_rotation = no_rotation;
  Clock::time_point start;  ///< When the interpolation started.
  double seconds = 0.0;     ///< The duration of the interpolation, which is zero for a teleport.
  WorldTime server_time{};  ///< The world's time in the update that last moved the object.

  /// Returns the motion to show at a given time.
  [[nodiscard]] Motion interpolated(Clock::time_point now) const;
};

/// The state that a server has sent to a client: the nearby objects, the edits and the clock. It needs no ground.
class Replica {
 public:
  /// Throws `Error` if the update is invalid, or would take too much memory.
  void apply(const wire::Update& update, Clock::time_point now);
  void clear();

  /// Returns the objects, keyed by their protocol handles.
  [[nodiscard]] const std::unordered_map<std::uint32_t, RemoteObject>& objects() const { return objects_; }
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

 private:
  RemoteObject& at(std::uint32_t handle);
  void remove_object(std::uint32_t handle);
  void remove_edit(std::uint64_t id);
  void sync_clock(WorldTime server_time, Clock::time_point now);

  std::unordered_map<std::uint32_t, RemoteObject> objects_;
  std::vector<RemoteObject*> by_handle_;  ///< An index into `objects_`, because moves are looked up very often.
  Edits edits_;
  std::shared_ptr<const EditCoverage> coverage_ = std::make_shared<EditCoverage>();
  std::shared_ptr<const Object> self_;
  std::uint64_t revisions_ = 0;
  std::uint64_t edit_changes_ = 0;
  std::size_t bytes_ = 0;
  WorldTime time_{};
  Clock::time_point time_at_;
};

}  // namespace stillpoint::engine::client
