#include "assets/output_file.h"

#include <cerrno>
#include <random>

#include <fmt/core.h>

#include "stillpoint/error.h"

namespace stillpoint::engine {

namespace fs = std::filesystem;

OutputFile::OutputFile(const fs::path& path) : path_(path) {
  std::error_code ignored;
  if (!path.has_filename() || fs::is_directory(path, ignored)) {
    throw Error(fmt::format("cannot write '{}': it is a folder; give a file's name", path.string()));
  }
  if (!fs::is_other(path, ignored)) {
    if (fs::is_symlink(path, ignored) && fs::exists(path, ignored)) path_ = fs::canonical(path);
    partial_ = path_.parent_path() / fmt::format(".stillpoint-{:08x}.partial", std::random_device()());
  }
  stream_.open(partial_.empty() ? path_ : partial_, std::ios::binary);
  if (!stream_) {
    throw Error(fmt::format("cannot write '{}': {}; choose a folder that exists and that you may write to",
                            path.string(), std::generic_category().message(errno)));
  }
}

OutputFile::~OutputFile() {
  stream_.close();
  std::error_code ignored;
  if (!partial_.empty()) fs::remove(partial_, ignored);
}

void OutputFile::check(const fs::path& path) {
  std::error_code ignored;
  // Opening a pipe and closing it would end its reader.
  if (!fs::is_other(path, ignored)) const OutputFile trial(path);
}

void OutputFile::commit() {
  stream_.close();
  if (!stream_) {
    throw std::runtime_error(
        fmt::format("writing '{}' failed: {}", path_.string(), std::generic_category().message(errno)));
  }
  if (!partial_.empty()) fs::rename(partial_, path_);
  partial_.clear();
}

}  // namespace stillpoint::engine
