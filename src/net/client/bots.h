#pragma once

#include "net/client/connection.h"

namespace stillpoint::engine::client {

struct BotOptions {
  Options client;  ///< Each bot has its name with a number.
  int count = 10;
  int crowd = 31;  ///< So many keep together, out of sight of the others.
  double seconds = 10.0;
};

/// Of the time after all have joined and gone to their places.
struct BotReport {
  int connected = 0;  ///< At the end.
  int dropped = 0;    ///< From the start.
  int corrected = 0;
  std::string first_reason;  ///< Of a drop.
  double updates_per_second = 0.0;
  double moves_per_second = 0.0;  ///< That those told of.
  double latency_p99_ms = 0.0;
  double bytes_per_client_per_second = 0.0;
  double neighbors = 0.0;  ///< The mean number of players that one knows of at the end.
};

/// Each has a connection of its own and follows all that it hears. To be cheap, their walkers share one world and one
/// physics, which have the ground, its scatter and its edits but none of the server's objects.
BotReport run_bots(const BotOptions& options);

}  // namespace stillpoint::engine::client
