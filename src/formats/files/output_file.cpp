#include "formats/files/output_file.h"

#include <array>
#include <cerrno>
#include <random>
#include <utility>

#include <fmt/format.h>

#include "base/paths.h"
#if __has_include(<unistd.h>)
#include <fcntl.h>
#include <unistd.h>
#endif

#include "stillpoint/error.h"

namespace stillpoint::engine {

namespace fs = std::filesystem;

namespace {

/// Waits until the disk has a file, or a folder's names. Gives the error's number, or zero.
int put_on_disk([[maybe_unused]] const fs::path& path) {
#if __has_include(<unistd.h>)
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return errno;
  // Some file systems have no such thing.
  const int error = ::fsync(descriptor) == 0 || errno == EINVAL || errno == ENOTSUP ? 0 : errno;
  ::close(descriptor);
  return error;
#else
  return 0;
#endif
}

[[maybe_unused]] std::string path_of_descriptor(int descriptor) { return fmt::format("/proc/self/fd/{}", descriptor); }

}  // namespace

bool OutputFile::open_unnamed() {
#ifdef O_TMPFILE
  const int descriptor = ::open(fs::absolute(path_).parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
  if (descriptor < 0) return false;
  stream_.open(path_of_descriptor(descriptor), std::ios::binary);
  if (stream_.is_open()) {
    unnamed_ = descriptor;
  } else {
    ::close(descriptor);
  }
#endif
  return unnamed_ >= 0;
}

void OutputFile::give_name() {
#ifdef O_TMPFILE
  if (unnamed_ < 0) return;
  if (::linkat(AT_FDCWD, path_of_descriptor(unnamed_).c_str(), AT_FDCWD, partial_.c_str(), AT_SYMLINK_FOLLOW) != 0)
    throw std::system_error(errno, std::generic_category(), fmt::format("writing '{}' failed", utf8(path_)));
  ::close(std::exchange(unnamed_, -1));
#endif
}

OutputFile::OutputFile(const fs::path& path) : path_(path) {
  std::error_code ignored;
  if (!path.has_filename() || fs::is_directory(path, ignored)) {
    throw Error(fmt::format("cannot write '{}': it is a folder; give a file's name", utf8(path)));
  }
  if (!fs::is_other(path, ignored)) {
    if (fs::is_symlink(path, ignored) && fs::exists(path, ignored)) path_ = fs::canonical(path);
    partial_ = path_.parent_path() / fmt::format(".stillpoint-{:08x}.partial", std::random_device()());
    if (open_unnamed()) return;
  }
  stream_.open(partial_.empty() ? path_ : partial_, std::ios::binary);
  if (!stream_) {
    throw Error(fmt::format("cannot write '{}': {}; choose a folder that exists and that you may write to", utf8(path),
                            std::generic_category().message(errno)));
  }
}

OutputFile::~OutputFile() {
  stream_.close();
#ifdef O_TMPFILE
  if (unnamed_ >= 0) ::close(unnamed_);
#endif
  std::error_code ignored;
  if (!partial_.empty()) fs::remove(partial_, ignored);
}

void OutputFile::check(const fs::path& path) {
  std::error_code ignored;
  // Opening and closing a pipe would give its reader an end of file.
  if (!fs::is_other(path, ignored)) const OutputFile trial(path);
}

const fs::path& OutputFile::partial_path() {
  if (partial_.empty()) throw Error(fmt::format("cannot write '{}': this format needs a plain file", utf8(path_)));
  give_name();
  return partial_;
}

void OutputFile::commit(Wait wait) {
  const auto failure = [&](int error) {
    return std::runtime_error(
        fmt::format("writing '{}' failed: {}", utf8(path_), std::generic_category().message(error)));
  };
  stream_.close();
  if (!stream_) throw failure(errno);
  if (partial_.empty()) return;
  give_name();
  if (const int error = wait == Wait::for_disk ? put_on_disk(partial_) : 0) throw failure(error);
  std::error_code ignored;
  if (const fs::file_status old = fs::status(path_, ignored); fs::is_regular_file(old))
    fs::permissions(partial_, old.permissions(), ignored);
  fs::rename(partial_, path_);
  partial_.clear();
  // Syncing the folder makes the rename durable. Failure is ignored, because a folder may be writable and not readable,
  // and Windows cannot open a folder this way.
  if (wait == Wait::for_disk) put_on_disk(fs::absolute(path_).parent_path());
}

std::string size_text(double bytes) {
  constexpr std::array units{"kB", "MB", "GB", "TB", "PB"};
  std::size_t unit = 0;
  bytes /= 1000.0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1000.0;
  return fmt::format("{:.3g} {}", bytes, units.at(unit));
}

void check_room(const fs::path& path, double bytes, std::string_view mend) {
  std::error_code failure;
  fs::path there = fs::absolute(path);
  while (!fs::is_directory(there, failure) && there.has_relative_path()) there = there.parent_path();
  const auto free = static_cast<double>(fs::space(there, failure).available);
  if (failure || bytes <= free) return;
  throw Error(fmt::format("'{}' would take about {}, and its disk has {} free: {}", utf8(path), size_text(bytes),
                          size_text(free), mend));
}

}  // namespace stillpoint::engine
