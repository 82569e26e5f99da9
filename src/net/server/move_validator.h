#pragma once

#include "net/protocol/codec.h"
#include "net/server/refusal.h"

// Whether players can have moved as they say. It goes by the server's clock alone.
namespace stillpoint::engine::server {

/// So many seconds of movement may be saved up, for the moves that a stalled network delivers all at once.
inline constexpr double most_saved_seconds = 3.0;

struct Claim {
  protocol::Pose from;
  protocol::Pose to;  ///< The verdict puts it in the frame that it belongs in, and holds its velocity to the limit.
  RateLimiter* seconds = nullptr;  ///< Null for a jump, which takes none.
  std::string_view fault;          ///< Empty for a good one.
};

void judge(const World& world, std::span<Claim> claims);

/// On the ground, if it was under it.
protocol::Pose unburied(const World& world, protocol::Pose pose);

}  // namespace stillpoint::engine::server
