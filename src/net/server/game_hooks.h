#pragma once

#include <functional>
#include <span>

#include "net/server/commands/command.h"

namespace stillpoint::engine::server {

/// A move as the game sees it. It mirrors the public `PlayerMove`.
struct ReviewedMove {
  ObjectId player;
  protocol::Pose from;
  protocol::Pose to;
  ObjectId carrier;
  std::string refusal;
};

/// The callbacks through which a game rules a server. Any of them may be empty. They are called within
/// `Settings::exclusively`, and the first two may change anything in the world, so no reference into it outlasts them.
struct GameHooks {
  std::function<void(const Command&, Proposal&)> review;
  std::function<void(std::span<ReviewedMove>)> review_moves;
  /// Is called once for each command that has a number, whether or not any of it was reviewed.
  std::function<void(std::uint64_t number, const Outcome&)> report;
};

}  // namespace stillpoint::engine::server
