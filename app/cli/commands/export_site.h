#pragma once

#include "cli/command_line.h"

namespace stillpoint::engine::app {

/// Adds the commands of the `export` group that write a region in the frame of a site at its middle.
void add_site_exports(const Parser& group);

}  // namespace stillpoint::engine::app
