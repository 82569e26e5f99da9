#pragma once

#include <filesystem>
#include <utility>
#include <vector>

namespace stillpoint::engine::viewer {

/// Detects that files have been saved, by polling their modification times and sizes. It looks them up by name, so an
/// editor may write in place or rename a new file over the old one.
class FileWatch {
 public:
  explicit FileWatch(std::vector<std::filesystem::path> paths = {}) : paths_(std::move(paths)) {}

  /// Returns true once for each change. A file may be half written, so it waits until two calls in a row find the same
  /// times and sizes.
  bool poll() {
    const Stamps before = std::exchange(last_, stamps());
    return before == last_ && std::exchange(reported_, last_) != last_;
  }
  /// Whether there is a change that `poll` has not yet reported.
  [[nodiscard]] bool has_changed() const { return stamps() != reported_; }

 private:
  using Stamps = std::vector<std::pair<std::filesystem::file_time_type, std::uintmax_t>>;

  [[nodiscard]] Stamps stamps() const {
    Stamps stamps;
    // A missing file gets the error values as its stamp, so its later appearance counts as a change.
    std::error_code ignored;
    for (const std::filesystem::path& path : paths_)
      stamps.emplace_back(std::filesystem::last_write_time(path, ignored), std::filesystem::file_size(path, ignored));
    return stamps;
  }

  std::vector<std::filesystem::path> paths_;
  Stamps reported_ = stamps();
  Stamps last_ = reported_;
};

}  // namespace stillpoint::engine::viewer
