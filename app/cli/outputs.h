#pragma once

#include <filesystem>
#include <set>
#include <string_view>
#include <vector>

#include "cli/arguments.h"
#include "world/scene/world.h"

namespace stillpoint::engine::app {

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
  explicit OutputGuard(const Arguments& arguments);
  OutputGuard(const Arguments& arguments, const World& world);

  /// Throws an `Error` unless the path may be written. Call it for every output before the work begins.
  void check(const std::filesystem::path& path, const OutputKind& kind);

 private:
  bool force_;
  std::vector<std::filesystem::path> inputs_;
  std::set<std::filesystem::path> outputs_;
};

}  // namespace stillpoint::engine::app
