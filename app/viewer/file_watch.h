#pragma once

#include <filesystem>
#include <vector>

namespace stillpoint::engine::viewer {

/// Detects that files have been saved, by polling their modification times and sizes. It looks them up by name, so an
/// editor may write in place or rename a new file over the old one.
class FileWatch {
 public:
  explicit FileWatch(std::vector<std::filesystem::path> paths = {});

  /// Returns true once for each change. A file may be half written, so it waits until two calls in a row find the same
  /// times and sizes.
  bool poll();
  /// Whether there is a change that `poll` has not yet reported.
  [[nodiscard]] bool has_changed() const { return stamps() != reported_; }

 private:
  using Stamps = std::vector<std::pair<std::filesystem::file_time_type, std::uintmax_t>>;
  [[nodiscard]] Stamps stamps() const;

  std::vector<std::filesystem::path> paths_;
  Stamps reported_;
  Stamps last_;
};

}  // namespace stillpoint::engine::viewer
