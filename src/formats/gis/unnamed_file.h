#pragma once

#include <filesystem>

namespace stillpoint::engine::gis {

/// A file that has no name until it is published. However the program ends, even by SIGKILL or a loss of power, the
/// system frees it and nothing is left in the folder.
class UnnamedFile {
 public:
  /// Makes it on the disk that `destination` is to be on. Throws an `Error` if that cannot be written.
  explicit UnnamedFile(std::filesystem::path destination);
  ~UnnamedFile();
  UnnamedFile(const UnnamedFile&) = delete;
  UnnamedFile& operator=(const UnnamedFile&) = delete;

  [[nodiscard]] int descriptor() const { return descriptor_; }
  /// A path by which this process alone can open it, for streams and for libraries that take a file's name.
  [[nodiscard]] std::string path() const;
  /// Throws with the cause in `errno`, unless the writing went well.
  void check_written(bool good) const;
  /// Puts it at the destination, whole or not at all. Close whatever has written to it first.
  void publish() const;

 private:
  std::filesystem::path destination_;
  int descriptor_ = -1;
};

}  // namespace stillpoint::engine::gis
