#pragma once

#include <cstdlib>

#include <gmock/gmock.h>
#include <sys/wait.h>

#include "support/folder.h"

namespace stillpoint::engine::test {

/// Runs commands in an empty folder.
struct ShellTest : testing::Test {
  /// Gives the exit status, and keeps what was printed.
  int shell(const std::string& command) {
    const Folder streams;
    const std::string line = "cd '" + folder.path().string() + "' && (" + command + ") >'" +
                             (streams / "out").string() + "' 2>'" + (streams / "err").string() + "'";
    const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor): as a user runs it.
    out = streams.read("out");
    err = streams.read("err");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  /// An environment variable for a command that unloads Mesa's driver, whose globals then look like leaks. No code of
  /// the project allocates in the two ways that it suppresses.
  [[nodiscard]] std::string suppress_driver_leaks() const {
    folder.write("leaks.supp", "leak:calloc\nleak:realloc\n");
    return " LSAN_OPTIONS=suppressions=leaks.supp:malloc_context_size=2";
  }

  Folder folder;
  std::string out;
  std::string err;
};

}  // namespace stillpoint::engine::test
