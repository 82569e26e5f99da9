#pragma once

#include "cli/command_line.h"

namespace stillpoint::engine::app {

/// Adds `export rivers` to the group of exports.
void add_rivers_export(const Parser& group);

}  // namespace stillpoint::engine::app
