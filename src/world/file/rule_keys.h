#pragma once

#include "base/toml_table.h"
#include "world/scene/rules.h"

namespace stillpoint::engine::world_file {

/// Reads the `[server]` table of a world file's top table.
Rules read_rules(const Table& file);

}  // namespace stillpoint::engine::world_file
