#pragma once

#include <filesystem>
#include <fstream>

namespace stillpoint::engine {

/// Writes a file atomically. The data goes to a temporary file in the same folder, which `commit` renames. Where the
/// system allows it, the temporary file has no name until then, so a program that is killed leaves nothing behind.
class OutputFile {
 public:
  /// Whether `commit` waits until the data is on the disk. Without that, a power loss may replace a good file with a
  /// damaged one.
  enum class Wait : bool { no, for_disk };

  /// Throws an `Error` if the file cannot be created, so construct it before the work that fills it.
  explicit OutputFile(const std::filesystem::path& path);
  /// Discards the data unless `commit` was called. An existing file is then left unchanged.
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  /// Throws if the constructor would throw, and leaves nothing behind.
  static void check(const std::filesystem::path& path);

  std::ostream& stream() { return stream_; }
  /// Returns the temporary file's path, for a library that writes by name and not through `stream`. Throws an `Error`
  /// if the destination is a device or a pipe.
  [[nodiscard]] const std::filesystem::path& partial_path();
  /// Moves the file into place. If it replaces a file, it keeps that file's permissions.
  void commit(Wait wait = Wait::for_disk);

 private:
  void close_unnamed();
  void give_name();

  std::filesystem::path path_;
  /// The temporary path. It is empty for a device or a pipe, which is written directly.
  std::filesystem::path partial_;
  std::ofstream stream_;
  int unnamed_ = -1;  ///< The temporary file's descriptor while the file has no name, and otherwise -1.
};

/// Throws an `Error` if the disk that will hold `path` has less than `bytes` free. The message ends with `advice`.
void check_disk_space(const std::filesystem::path& path, double bytes, std::string_view advice);

/// Returns the exception for a failed write, given its `errno`. The message ends with `suffix`.
std::runtime_error write_error(const std::filesystem::path& path, int error, std::string_view suffix = "");

/// Formats a size in decimal units, such as "12.3 MB".
std::string format_byte_size(double bytes);

}  // namespace stillpoint::engine
