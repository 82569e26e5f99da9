#pragma once

#include <filesystem>
#include <set>

#include "cli/options/command.h"

// Checks on the files that a command is about to write. They are made before the work begins, and throw `Error`.
namespace stillpoint::engine::app {

/// Checks that a file can be written and that it has one of the extensions, in either case. Returns the index of that
/// extension. `option` is the name for the error message.
std::size_t check_output(std::string_view option, const std::filesystem::path& path,
                         std::initializer_list<std::string_view> extensions);

/// Refuses a file that exists, unless `force` is set.
void check_new(const std::string& path, bool force);

/// The -o and --force options of a command that replaces its own earlier outputs without --force. See `OutputGuard`.
struct OutputOptions {
  Parser parser;
  const char* placeholder;
  const char* help;
  bool required = true;
  Text path{required ? parser.required() : parser, "-o,--output", placeholder, help};
  Flag force{parser, "--force", "Overwrite a file even if it is not an earlier output of this command"};
};

/// What a command writes to one of its output files.
struct OutputKind {
  std::string_view description;  ///< Such as "map".
  /// Whether a file that begins with these bytes is such an output. A file of the same format from anywhere else,
  /// another command included, is not.
  bool (*matches)(std::string_view start);
};

/// Whether the path is a file that holds an earlier output of this kind.
bool is_earlier_output(const std::filesystem::path& path, const OutputKind& kind);

/// Keeps a command from destroying the user's files. Without `--force`, an output may replace only an empty file or an
/// earlier output of its own kind, and never a file that the command reads or that is write-protected.
class OutputGuard {
 public:
  explicit OutputGuard(const OutputOptions& output) : force_(output.force) {}
  /// Also protects the world's file and the files that it refers to.
  OutputGuard(const OutputOptions& output, const WorldOptions& source, const World& world);

  void add_input(const std::string& path) { inputs_.emplace_back(path); }
  /// Throws an `Error` unless the path may be written. Call it for every output before the work begins.
  void check(const std::filesystem::path& path, const OutputKind& kind);

 private:
  bool force_;
  std::vector<std::filesystem::path> inputs_;
  std::set<std::filesystem::path> outputs_;
};

}  // namespace stillpoint::engine::app
