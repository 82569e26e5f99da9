#pragma once

#include <filesystem>
#include <fstream>
#include <string>

namespace stillpoint::engine::net {

/// Holds a large request body on disk while it arrives. The file has no name, so it vanishes however the process ends.
class SpoolFile {
 public:
  /// Throws a `std::runtime_error` if no file can be made in the folder.
  explicit SpoolFile(const std::filesystem::path& folder);

  /// Returns false if the bytes could not be written, as on a full disk.
  [[nodiscard]] bool append(std::string_view bytes);
  [[nodiscard]] std::size_t size() const { return size_; }
  /// Returns all that has been appended.
  std::string read();

 private:
  std::fstream stream_;
  std::size_t size_ = 0;
};

}  // namespace stillpoint::engine::net
