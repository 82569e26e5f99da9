#pragma once

namespace stillpoint::engine::app {

/// Runs the command line, whose arguments are UTF-8. Returns 0 on success, 2 for a mistake in the user's input, and 1
/// for any other failure.
int run_program(int argc, const char* const* argv);

}  // namespace stillpoint::engine::app
