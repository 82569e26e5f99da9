#pragma once

#include "support/shell.h"

namespace stillpoint::engine::test {

/// Runs the real program in an empty folder.
struct ProgramTest : ShellTest {
  int run(const std::string& arguments) { return shell("'" STILLPOINT_PROGRAM "' " + arguments); }
};

}  // namespace stillpoint::engine::test
