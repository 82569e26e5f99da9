#pragma once

#include <filesystem>
#include <fstream>

namespace stillpoint::engine {

/// A file that appears whole or not at all: it is written under another name beside it, then renamed. Where the system
/// allows, it has no name at all until it is whole, so a program that is killed leaves nothing behind.
class OutputFile {
 public:
  /// Without waiting, a loss of power may leave a damaged file in the place of a good one.
  enum class Wait : bool { no, for_disk };

  /// Throws `Error` if it cannot be made, so open it before the work that fills it.
  explicit OutputFile(const std::filesystem::path& path);
  /// Without `commit`, leaves things as they were.
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  /// Throws as the constructor would, and leaves nothing behind.
  static void check(const std::filesystem::path& path);

  std::ostream& stream() { return stream_; }
  /// For a library that writes by a file's name, in place of the stream. Throws `Error` for a device or a pipe.
  [[nodiscard]] const std::filesystem::path& partial_path();
  /// A file that it replaces hands on its permissions.
  void commit(Wait wait = Wait::for_disk);

 private:
  bool open_unnamed();
  void give_name();

  std::filesystem::path path_;
  std::filesystem::path partial_;  ///< Empty for a device or a pipe, which is written directly.
  std::ofstream stream_;
  int unnamed_ = -1;  ///< The file's descriptor, until it has the name `partial_`.
};

/// Throws `Error`, with the size and the `mend`, unless the disk that a path is to be on has room for so many bytes.
void check_room(const std::filesystem::path& path, double bytes, std::string_view mend);

/// Such as "12.3 MB".
std::string size_text(double bytes);

}  // namespace stillpoint::engine
