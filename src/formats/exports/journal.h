#pragma once

#include <filesystem>
#include <fstream>

namespace stillpoint::engine::tiles {

/// A file of equal records, which outlasts a program that is stopped, so that the same job can go on from them.
class Journal {
 public:
  /// Keeps the whole records that the file has if it is of this job, and otherwise starts it anew. Throws an `Error` if
  /// it cannot be written.
  Journal(std::filesystem::path path, std::uint64_t job, std::size_t record_bytes);

  static bool is_of(const std::filesystem::path& path, std::uint64_t job);

  [[nodiscard]] std::size_t size() const { return size_; }
  void add(std::string_view records);
  /// Fills all of `to`, from the start of a record on.
  void read(std::size_t first, void* to, std::size_t bytes);
  void remove();

 private:
  std::filesystem::path path_;
  std::size_t record_bytes_;
  std::size_t size_ = 0;
  std::fstream stream_;
};

}  // namespace stillpoint::engine::tiles
