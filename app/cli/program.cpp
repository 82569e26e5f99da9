#include "cli/program.h"

#include <iostream>
#include <new>

#include "cli/command_line.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::app {

// The list is read twice: here to declare each command's function, and in `run_program` to call it.
#define STILLPOINT_COMMAND(add) void add(const Parser& program);
#include "cli/commands/list.inc"
#undef STILLPOINT_COMMAND

int run_program(int argc, const char* const* argv) {
  const auto fail = [](const char* message, int status) {
    std::cout.flush();
    std::cerr << "stillpoint: " << message << '\n';
    return status;
  };
  try {
    std::ios::sync_with_stdio(false);
    Parser::run(argc, argv, [](const Parser& program) {
#define STILLPOINT_COMMAND(add) add(program);
#include "cli/commands/list.inc"
#undef STILLPOINT_COMMAND
    });
    return std::cout.flush() ? 0 : fail("writing to standard output failed: check the disk or the pipe", 1);
  } catch (const Error& error) {
    return fail(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return fail("out of memory: give it more, or ask for less, as with a smaller picture, region or world file", 1);
  } catch (const std::exception& error) {
    return fail(error.what(), 1);
  }
}

}  // namespace stillpoint::engine::app
