#pragma once

#include "net/protocol/codec.h"
#include "net/server/rate_limiter.h"

// Checks the moves that clients report against the speed limit and the ground. Only the server's clock is used.
namespace stillpoint::engine::server {

/// A player may bank this many seconds of movement, for the moves that a stalled network delivers all at once.
inline constexpr double max_banked_seconds = 3.0;

/// A move that a client claims to have made.
struct MoveClaim {
  protocol::Pose from;
  protocol::Pose to;  ///< Validation converts this to the frame that it belongs in, and clamps its velocity.
  RateLimiter* seconds = nullptr;  ///< The player's budget of time. Null for a teleport, which takes no time.
  std::string_view violation;      ///< Why the move was rejected, or empty if it is valid.
};

/// Sets each claim's `violation`. The claims are checked together so that the ground is evaluated in batches.
void validate_moves(const World& world, std::span<MoveClaim> claims);

/// Returns the pose, moved up to the ground if it was below it.
protocol::Pose lifted_to_ground(const World& world, protocol::Pose pose);

}  // namespace stillpoint::engine::server
