#pragma once

#include "net/server/budget/time_budgets.h"
#include "net/server/commands/command_executor.h"
#include "net/server/commands/permissions.h"
#include "net/server/persistence/world_persistence.h"
#include "net/server/replication/assemblies.h"
#include "net/server/replication/interest.h"

namespace stillpoint::engine::server {

/// References to the parts of a server. The `CommandExecutor`, the `WorldPersistence` and the `Storage` each work with
/// most of the others, and reach them through this. It is cheap to copy.
struct LocalWorld {
  World& world;
  Simulation& simulation;
  const Settings& settings;
  Telemetry& telemetry;
  Storage& storage;
  Interest& interest;
  AssetStore& assets;
  const Elevations& elevations;
  const Assemblies& assemblies;
  Ownership& ownership;
  const Permissions& permissions;
  TimeBudgets& time_budgets;
  CommandExecutor& executor;
  WorldPersistence& persistence;
};

}  // namespace stillpoint::engine::server
