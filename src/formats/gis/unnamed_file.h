#pragma once

#include <filesystem>

#include "formats/sqlite/database.h"

namespace stillpoint::engine::gis {

/// A file that has no name until it is published. However the program ends, even by SIGKILL or a loss of power, the
/// system frees it and nothing is left in the folder.
class UnnamedFile {
 public:
  /// Creates the file on the disk that will hold `destination`. Throws an `Error` if the destination cannot be written.
  explicit UnnamedFile(std::filesystem::path destination);
  ~UnnamedFile();
  UnnamedFile(const UnnamedFile&) = delete;
  UnnamedFile& operator=(const UnnamedFile&) = delete;

  [[nodiscard]] int descriptor() const { return descriptor_; }
  /// Returns a path by which only this process can open the file, for libraries that take a file's name.
  [[nodiscard]] std::string path() const;
  /// Opens the file as an SQLite database, which must be closed before the file is. Turn the journal off before
  /// writing.
  [[nodiscard]] Database open_database() const;
  /// Throws an exception with the cause in `errno`, unless `good` is true.
  void check_written(bool good) const;
  /// Moves the file to its destination atomically. Close everything that has written to it first.
  void publish() const;

 private:
  std::filesystem::path destination_;
  int descriptor_ = -1;
};

}  // namespace stillpoint::engine::gis
