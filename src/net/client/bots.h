#pragma once

#include "net/client/connection.h"

namespace stillpoint::engine::client {

struct BotOptions {
  Options client;  ///< The bots' shared settings. Each bot appends its number to the name.
  int count = 10;
  int crowd = 31;         ///< The number of bots in a crowd. Crowds are out of each other's sight.
  double seconds = 10.0;  ///< How long to measure for.
};

/// Measurements from the period after all the bots have joined and reached their crowds.
struct BotReport {
  int connected = 0;             ///< The number of bots that were connected at the end.
  int dropped = 0;               ///< The number of disconnections, including those before the measured period.
  int corrected = 0;             ///< The number of moves that the server corrected.
  std::string first_correction;  ///< Why the first bot was corrected.
  std::string first_reason;      ///< The reason for the first disconnection.
  double updates_per_second = 0.0;
  double moves_per_second = 0.0;  ///< The number of object moves in those updates.
  double latency_p99_ms = 0.0;
  double bytes_per_client_per_second = 0.0;
  double neighbors = 0.0;  ///< The mean number of other players that a bot could see at the end.
};

/// Load-tests a server with walking players. Each bot has its own connection, and applies every update to its own
/// replica. To save time, the bots' walkers share one world and one simulation, which have the ground, its scatter, its
/// edits and the fixed objects that they have seen.
BotReport run_bots(const BotOptions& options);

}  // namespace stillpoint::engine::client
