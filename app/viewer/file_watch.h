#pragma once

#include <filesystem>
#include <vector>

namespace stillpoint::engine::viewer {

/// Tells when files have been saved. It goes by their names, so an editor may write in place or rename over them.
class FileWatch {
 public:
  explicit FileWatch(std::vector<std::filesystem::path> paths = {});

  /// True once for each change, when two calls in a row have found the same: a file may be half written.
  bool poll();
  /// Whether there is a change that `poll` has yet to tell of.
  [[nodiscard]] bool has_changed() const { return stamps() != reported_; }

 private:
  using Stamps = std::vector<std::pair<std::filesystem::file_time_type, std::uintmax_t>>;
  [[nodiscard]] Stamps stamps() const;

  std::vector<std::filesystem::path> paths_;
  Stamps reported_;
  Stamps last_;
};

}  // namespace stillpoint::engine::viewer
