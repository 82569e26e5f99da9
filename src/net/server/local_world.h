#pragma once

#include "net/server/commands/command_executor.h"
#include "net/server/persistence/world_persistence.h"
#include "net/server/replication/interest.h"

namespace stillpoint::engine::server {

/// References to the parts of a server that a `Storage` works with to keep the world in memory and the saved world in
/// step. It is cheap to copy.
struct LocalWorld {
  World& world;
  Simulation& simulation;
  const Settings& settings;
  Telemetry& telemetry;
  Interest& interest;
  AssetStore& assets;
  const Permissions& permissions;
  CommandExecutor& executor;
  WorldPersistence& persistence;
};

}  // namespace stillpoint::engine::server
