#include "formats/files/output_file.h"

#include <array>
#include <cerrno>
#include <random>
#include <utility>

#include <fmt/format.h>

#include "base/errors.h"

#ifdef __linux__
#include <fcntl.h>
#include <unistd.h>
#endif

#include "base/paths.h"
#include "formats/files/descriptors.h"

namespace stillpoint::engine {

namespace fs = std::filesystem;

void OutputFile::close_unnamed() {
#ifdef O_TMPFILE
  if (unnamed_ >= 0) ::close(std::exchange(unnamed_, -1));
#endif
}

void OutputFile::give_name() {
#ifdef O_TMPFILE
  if (unnamed_ < 0) return;
  if (::linkat(AT_FDCWD, descriptor_path(unnamed_).c_str(), AT_FDCWD, partial_.c_str(), AT_SYMLINK_FOLLOW) != 0)
    throw std::system_error(errno, std::generic_category(), fmt::format("writing '{}' failed", utf8(path_)));
  close_unnamed();
#endif
}

OutputFile::OutputFile(const fs::path& path) : path_(path) {
  std::error_code ignored;
  if (!path.has_filename() || fs::is_directory(path, ignored))
    throw_file_error(std::errc::is_a_directory, "cannot write '{}': it is a folder; give a file's name", utf8(path));
  if (!fs::is_other(path, ignored)) {
    if (fs::is_symlink(path, ignored) && fs::exists(path, ignored)) path_ = fs::canonical(path);
    partial_ = path_.parent_path() / path_from_utf8(fmt::format(".stillpoint-{:08x}.partial", std::random_device()()));
    unnamed_ = open_unnamed_file(fs::absolute(path_).parent_path());
    if (unnamed_ >= 0) stream_.open(path_from_utf8(descriptor_path(unnamed_)), std::ios::binary);
    if (stream_.is_open()) return;
    close_unnamed();
  }
  stream_.open(partial_.empty() ? path_ : partial_, std::ios::binary);
  if (const int cause = errno; !stream_) {
    throw_file_error(std::errc{cause}, "cannot write '{}': {}; choose a folder that exists and that you may write to",
                     utf8(path), std::generic_category().message(cause));
  }
}

OutputFile::~OutputFile() {
  stream_.close();
  close_unnamed();
  std::error_code ignored;
  if (!partial_.empty()) fs::remove(partial_, ignored);
}

void OutputFile::check(const fs::path& path) {
  std::error_code ignored;
  // Opening and closing a pipe would give its reader an end of file.
  if (!fs::is_other(path, ignored)) const OutputFile trial(path);
}

const fs::path& OutputFile::partial_path() {
  if (partial_.empty()) throw_error("cannot write '{}': this format needs a plain file", utf8(path_));
  give_name();
  return partial_;
}

void OutputFile::commit(Wait wait) {
  stream_.close();
  if (!stream_) throw write_error(path_, errno);
  if (partial_.empty()) return;
  give_name();
  if (const int error = wait == Wait::for_disk ? sync_to_disk(partial_) : 0) throw write_error(path_, error);
  std::error_code ignored;
  if (const fs::file_status old = fs::status(path_, ignored); fs::is_regular_file(old))
    fs::permissions(partial_, old.permissions(), ignored);
  fs::rename(partial_, path_);
  partial_.clear();
  // Syncing the folder makes the rename durable. Failure is ignored, because a folder may be writable and not readable,
  // and Windows cannot open a folder this way.
  if (wait == Wait::for_disk) sync_to_disk(fs::absolute(path_).parent_path());
}

std::runtime_error write_error(const fs::path& path, int error, std::string_view suffix) {
  return std::runtime_error(
      fmt::format("writing '{}' failed: {}{}", utf8(path), std::generic_category().message(error), suffix));
}

std::string format_byte_size(double bytes) {
  constexpr std::array units{"kB", "MB", "GB", "TB", "PB"};
  std::size_t unit = 0;
  bytes /= 1000.0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1000.0;
  return fmt::format("{:.3g} {}", bytes, units.at(unit));
}

void check_disk_space(const fs::path& path, double bytes, std::string_view advice) {
  std::error_code failure;
  fs::path existing_folder = fs::absolute(path);
  while (!fs::is_directory(existing_folder, failure) && existing_folder.has_relative_path())
    existing_folder = existing_folder.parent_path();
  const auto free = static_cast<double>(fs::space(existing_folder, failure).available);
  if (failure || bytes <= free) return;
  throw_error("'{}' would take about {}, and its disk has {} free: {}", utf8(path), format_byte_size(bytes),
              format_byte_size(free), advice);
}

}  // namespace stillpoint::engine
