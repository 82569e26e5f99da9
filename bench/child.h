#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace stillpoint::engine {

inline std::string scratch(const std::string& name) {
  return std::filesystem::temp_directory_path() / fmt::format("stillpoint-bench-{}-{}", getpid(), name);
}

struct ChildCost {
  double seconds = 0.0;
  double peak_megabytes = 0.0;
};

/// Runs a program until it exits, and returns nothing if it fails. A nonempty `variable` is added to its environment.
inline std::optional<ChildCost> run_child(std::vector<std::string> words, std::string variable = "",
                                          const std::string& output = "/dev/null") {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  std::vector<char*> variables;
  if (!variable.empty()) variables.push_back(variable.data());
  for (char** inherited = environ; *inherited != nullptr; ++inherited) variables.push_back(*inherited);
  variables.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  pid_t child = 0;
  int status = 0;
  rusage usage{};
  const auto start = std::chrono::steady_clock::now();
  const bool done = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), variables.data()) == 0 &&
                    wait4(child, &status, 0, &usage) == child && status == 0;
  posix_spawn_file_actions_destroy(&actions);
  if (!done) return std::nullopt;
  return ChildCost{std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
                   static_cast<double>(usage.ru_maxrss) * 1024 / 1e6};
}

}  // namespace stillpoint::engine
