#pragma once

#include "cli/command_line.h"

// Declares the function that adds each command of list.inc to the program.
namespace stillpoint::engine::app {

#define STILLPOINT_COMMAND(add) void add(const Parser& program);
#include "cli/commands/list.inc"
#undef STILLPOINT_COMMAND

}  // namespace stillpoint::engine::app
