#pragma once

#include <unordered_map>

#include "net/client/edit_coverage.h"
#include "net/protocol/codec.h"
#include "net/transport/socket.h"

namespace stillpoint::engine::client {

using net::Clock;
using Edits = std::map<std::uint64_t, std::shared_ptr<const wire::Edit>>;

/// A thing that the server has told of.
struct Remote {
  /// Its motion is the last that was told. Its model is only named.
  Object object;
  std::uint64_t revision = 0;
  std::size_t bytes = 0;

  /// It is shown on its way from where it was shown when that came. The way takes a tick longer than the time between
  /// two moves, so steady motion stays steady though they come unevenly.
  Position from;
  glm::dquat from_rotation = no_rotation;
  Clock::time_point since;
  double seconds = 0.0;
  WorldTime told{};

  [[nodiscard]] Motion shown(Clock::time_point now) const;
};

/// What a client knows of the world's things and edits, and of its clock. It needs no ground.
class Replica {
 public:
  /// Throws an `Error` for one that makes no sense, or would take too much memory.
  void apply(const wire::Update& update, Clock::time_point now);
  void clear();

  /// By their handles.
  [[nodiscard]] const std::unordered_map<std::uint32_t, Remote>& things() const { return things_; }
  [[nodiscard]] const Edits& edits() const { return edits_; }
  [[nodiscard]] std::uint64_t edit_changes() const { return edit_changes_; }
  /// Where `edits` are all that the server has. Each change makes a new one.
  [[nodiscard]] const std::shared_ptr<const EditCoverage>& coverage() const { return coverage_; }
  /// The client's own player as others see it. Each change makes a new one, and it is null before the first.
  [[nodiscard]] const std::shared_ptr<const Object>& self() const { return self_; }
  /// The server's, carried on by a clock that no one sets. This machine's date plays no part.
  [[nodiscard]] WorldTime time(Clock::time_point now) const;

 private:
  Remote& at(std::uint32_t handle);
  void forget(std::uint32_t handle);
  void forget_edit(std::uint64_t id);
  void follow_clock(WorldTime told, Clock::time_point now);

  std::unordered_map<std::uint32_t, Remote> things_;
  std::vector<Remote*> by_handle_;  ///< The same, for the many moves.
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
