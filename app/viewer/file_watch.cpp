#include "viewer/file_watch.h"

#include <utility>

namespace stillpoint::engine::viewer {

FileWatch::FileWatch(std::vector<std::filesystem::path> paths)
    : paths_(std::move(paths)), reported_(stamps()), last_(reported_) {}

FileWatch::Stamps FileWatch::stamps() const {
  Stamps stamps;
  // A missing file gets the error values as its stamp, so its later appearance counts as a change.
  std::error_code ignored;
  for (const std::filesystem::path& path : paths_)
    stamps.emplace_back(std::filesystem::last_write_time(path, ignored), std::filesystem::file_size(path, ignored));
  return stamps;
}

bool FileWatch::poll() {
  const Stamps before = std::exchange(last_, stamps());
  return before == last_ && std::exchange(reported_, last_) != last_;
}

}  // namespace stillpoint::engine::viewer
