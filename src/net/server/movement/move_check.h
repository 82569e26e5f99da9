#pragma once

#include "net/server/movement/surroundings.h"
#include "net/server/movement/trails.h"
#include "net/server/replication/ground_history.h"
#include "net/transport/loop.h"

namespace stillpoint::engine::server {

// Checks the moves that clients report against the speed limit, the ground, solid things and gravity. docs/rules.md
// describes each check. They allow whatever an honest client can do on a bad network, so each has some slack.

/// A player may bank this many seconds of movement, for the moves that a stalled network delivers all at once.
inline constexpr double max_banked_seconds = 3.0;
/// A player in the air may be this many seconds late with its fall.
inline constexpr double max_hanging_seconds = 5.0;

/// A move that a client claims to have made.
struct Move {
  protocol::Pose pose;
  std::optional<WorldTime> time{};  ///< When the pose held, if the client says so.
  protocol::Ride ride{};
  std::uint32_t sequence = 0;
};

/// What the checks carry from one of a player's moves to the next.
struct MoveState {
  Move last;
  net::Clock::time_point at = net::Clock::now();  ///< When the last move was accepted.
  double banked_seconds = max_banked_seconds;
  double momentum = 0.0;     ///< The speed that carriers, slopes and pushes have given the player, in any direction.
  double fall_energy = 0.0;  ///< Twice the energy per kilogram that the present fall has given it.
  double lift = 0.0;         ///< The upward speed that it may take off with, besides that of a jump.
  net::Clock::time_point pushed_until{};  ///< Until then, the client may be yet to hear of a push.

  /// A time in the air. Heights are above the datum.
  struct Flight {
    double peak = 0.0;
    double ceiling = 0.0;         ///< The player must be below this.
    double rising_seconds = 0.0;  ///< After this time the ceiling starts to sink.
    double seconds = 0.0;
    std::optional<net::Clock::time_point> since;  ///< Empty until the player's first move after a teleport.
  };
  std::optional<Flight> flight;

  // In space, these are what is left of the change of velocity and of position that the player may make.
  double spare_velocity = HUGE_VAL;
  double spare_distance = HUGE_VAL;
  bool coasts = false;  ///< Whether the player is in free fall there, so the server can carry its last move forward.
};

/// The end of a jump or a fall.
struct Landing {
  double height = 0.0;
  ObjectId object;
  bool water = false;
};

/// What the checks need to know about the world and the player.
struct MoveContext {
  const World& world;
  const Trails& trails;
  const GroundHistory& history;
  const Abilities& abilities;
  Surroundings& surroundings;
};

struct MoveVerdict {
  std::string_view violation;  ///< Why the move breaks the rules, or empty if it does not.
  bool defies_gravity = false;
  MoveState state;  ///< The state if the move is accepted, which it can be in spite of a violation.
  std::optional<Landing> landing;
};

/// Converts a pose to the frame that it belongs in. Without this, a position in the system's frame could be inside a
/// planet and escape the check against the ground. Throws an `Error` if it is out of range.
void settle_frame(const World& world, protocol::Pose& pose);

/// Returns the height of the ground under each pose, or minus infinity where none can be near. The poses are looked up
/// together because the ground is much faster in batches.
std::vector<double> ground_heights(const World& world, std::span<const protocol::Pose> poses);

/// The move must be in the frame that it belongs in, and `ground_height` must be that of its pose.
MoveVerdict check_move(const MoveContext& context, const MoveState& state, const Move& move, double ground_height);

/// Returns the state of a player whom the server has put somewhere.
MoveState placed_state(const World& world, const Abilities& abilities, const protocol::Pose& pose,
                       const protocol::Ride& ride);
/// Allows for a change of the player's velocity.
void allow_push(const World& world, MoveState& state, const glm::dvec3& velocity);

/// Returns whether a settled object other than `except`, a rock or a plant lies between two places of a player's feet,
/// with no short way around it.
bool is_path_blocked(const MoveContext& context, Frame frame, const Motion& from, const Position& to,
                     const ObjectId& except = {});

/// Returns a pose that is moved up to the ground if it was below it.
protocol::Pose lifted_to_ground(const World& world, protocol::Pose pose);
/// Returns a pose at rest on whatever is straight below it.
protocol::Pose dropped_to_ground(const World& world, protocol::Pose pose);
/// Returns a pose's height above the datum.
double height_of(const World& world, const protocol::Pose& pose);
/// Returns the direction that is up for a player.
glm::dvec3 up_at(const World& world, const protocol::Pose& pose);

}  // namespace stillpoint::engine::server
