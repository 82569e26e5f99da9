#pragma once

#include <cstdlib>

#include <gmock/gmock.h>
#include <sys/wait.h>

#include "support/folder.h"

namespace stillpoint::engine::test {

/// A fixture that runs shell commands in an empty folder.
struct ShellTest : testing::Test {
  /// Runs a command, stores its output in `out` and `err`, and returns its exit status.
  int shell(const std::string& command) {
    const Folder streams;
    const std::string line = "cd '" + folder.path().string() + "' && (" + command + ") >'" +
                             (streams / "out").string() + "' 2>'" + (streams / "err").string() + "'";
    const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor): users run it from a shell.
    out = streams.read("out");
    err = streams.read("err");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  /// Returns an environment setting for a command that unloads Mesa's driver, whose globals then look like leaks. It
  /// suppresses leaks from `calloc` and `realloc`, which the project's own code never calls.
  [[nodiscard]] std::string suppress_driver_leaks() const {
    folder.write("leaks.supp", "leak:calloc\nleak:realloc\n");
    return " LSAN_OPTIONS=suppressions=leaks.supp:malloc_context_size=2";
  }

  Folder folder;
  std::string out;
  std::string err;
};

}  // namespace stillpoint::engine::test
