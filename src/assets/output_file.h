#pragma once

#include <filesystem>
#include <fstream>

namespace stillpoint::engine {

/// A file that appears whole or not at all: it is written under another name beside it, then renamed.
class OutputFile {
 public:
  /// Throws `Error` if it cannot be made, so open it before the work that fills it.
  explicit OutputFile(const std::filesystem::path& path);
  /// Without `commit`, leaves things as they were.
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  /// Throws as the constructor would, and leaves nothing behind.
  static void check(const std::filesystem::path& path);

  std::ostream& stream() { return stream_; }
  void commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path partial_;  ///< Empty for a device or a pipe, which is written directly.
  std::ofstream stream_;
};

}  // namespace stillpoint::engine
