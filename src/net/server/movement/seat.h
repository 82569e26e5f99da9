#pragma once

#include <deque>

#include "net/protocol/riding.h"
#include "world/physics/simulation.h"

namespace stillpoint::engine::server {

/// A player's seat in a vehicle, and a driver's inputs.
///
/// Each input takes effect a fixed delay after the time that the client gave it. The delay is the least that recent
/// inputs have needed, so the vehicle follows them with the client's own timing, however unevenly they arrive.
class Seat {
 public:
  Seat(const protocol::Ride& place, bool is_driver) : ride(place), drives(is_driver) {}

  /// Returns the seat that a player would get, or no ride if all are taken. The driver has the first.
  static protocol::Ride find_free(const World& world, const Object& vehicle, const Object& player, bool drives);

  /// Queues the inputs of a move. Throws an `Error` if they are invalid.
  void receive(const wire::Move& move, WorldTime now);
  /// Returns the input for the step that starts at a time. A driver who has gone silent brakes.
  Control control_at(WorldTime time);
  /// Returns the client's time that corresponds to one of the server's.
  [[nodiscard]] WorldTime input_time(WorldTime time) const { return time - delay_; }

  const protocol::Ride ride;
  const bool drives;

 private:
  std::deque<std::pair<WorldTime, Control>> inputs_;
  Control control_{.brake = 1.0};
  WorldTime delay_{};
  std::optional<WorldTime> last_stamp_;  ///< The client's time in its last move.
  WorldTime last_heard_{};
};

}  // namespace stillpoint::engine::server
