#pragma once

#include <filesystem>
#include <fstream>

namespace stillpoint::engine::tiles {

/// The end of the message for a failed write that leaves an export resumable.
inline constexpr std::string_view resume_advice = ". The same command goes on from here";

/// An append-only file of fixed-size records, from which an interrupted export resumes. The file starts with the job's
/// key. Only one thread may use it at a time.
class Journal {
 public:
  /// If the file belongs to this job, its complete records are kept. Otherwise the file is started afresh. Throws an
  /// `Error` if it cannot be written.
  Journal(std::filesystem::path path, std::uint64_t job, std::size_t record_bytes);

  /// Whether the file exists and has this job's key.
  static bool belongs_to(const std::filesystem::path& path, std::uint64_t job);

  [[nodiscard]] std::size_t size() const { return size_; }
  void add(std::string_view records);
  /// Copies `bytes` bytes to `to`, starting at record number `first`.
  void read(std::size_t first, void* to, std::size_t bytes);
  void remove();

 private:
  std::filesystem::path path_;
  std::size_t record_bytes_;
  std::size_t size_ = 0;
  std::fstream stream_;
};

}  // namespace stillpoint::engine::tiles
