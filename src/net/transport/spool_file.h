#pragma once

#include <filesystem>
#include <fstream>
#include <string>

namespace stillpoint::engine::net {

/// Holds a large request body on disk while it arrives. The file is unlinked at once, so it disappears however the
/// process ends.
class SpoolFile {
 public:
  /// Throws `std::runtime_error` if no file can be created in the folder.
  explicit SpoolFile(const std::filesystem::path& folder);

  /// Returns false if the bytes could not be written, for example because the disk is full.
  [[nodiscard]] bool append(std::string_view bytes);
  [[nodiscard]] std::size_t size() const { return size_; }
  /// Returns everything that has been appended.
  std::string read();

 private:
  std::fstream stream_;
  std::size_t size_ = 0;
};

}  // namespace stillpoint::engine::net
