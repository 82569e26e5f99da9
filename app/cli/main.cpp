#include <iostream>
#include <new>

#include "cli/arguments.h"
#include "stillpoint/error.h"

int main(int count, char** words) {
  const auto fail = [](const char* message, int status) {
    std::cout.flush();
    std::cerr << "stillpoint: " << message << '\n';
    return status;
  };
  try {
    std::ios::sync_with_stdio(false);
    const auto arguments = stillpoint::engine::app::parse_arguments(count, words);
    if (arguments.command != nullptr) arguments.command(arguments);
    return std::cout.flush() ? 0 : fail("writing to standard output failed: check the disk or the pipe", 1);
  } catch (const stillpoint::Error& error) {
    return fail(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return fail("out of memory: give it more, or ask for less, as with a smaller picture, region or world file", 1);
  } catch (const std::exception& error) {
    return fail(error.what(), 1);
  }
}
