#pragma once

#include <filesystem>

#include "net/client/replica.h"

namespace stillpoint::engine::client {

/// Downloads a server's files, one part at a time. Each file is identified and verified by its SHA-256 hash, even when
/// it comes from the cache. No path or size that the server supplies is trusted.
class Downloads {
 public:
  /// If `cache` is empty, nothing is written. Beyond 1 GiB, the least recently used files in it are deleted.
  explicit Downloads(std::filesystem::path cache) : cache_(std::move(cache)) { trim_cache(); }

  /// Sets the files to download, most urgent first. Files that are not listed are released from memory.
  void want(std::vector<std::string> hashes);
  /// Returns a file's contents, or null if the file has not arrived.
  [[nodiscard]] std::shared_ptr<const std::string> find(const std::string& hash) const;

  /// Returns the fetch to send now, if there is one. Only one fetch is outstanding at a time.
  std::optional<wire::Fetch> next_request(Clock::time_point now);
  /// Throws `Error` if the part was not requested, or if the file is too large or does not match its hash.
  void receive(const wire::Part& part, Clock::time_point now);
  /// Call this when the connection is lost. The download later resumes at the same part.
  void interrupt() { fetch_pending_ = false; }

  [[nodiscard]] std::size_t bytes_so_far() const { return partial_.size(); }

 private:
  bool read_cached(const std::string& hash);
  void write_cached(const std::string& hash, const std::string& bytes) const;
  void trim_cache() const;

  std::filesystem::path cache_;
  std::vector<std::string> wanted_;
  std::map<std::string, std::shared_ptr<const std::string>> files_;
  std::map<std::string, Clock::time_point> missing_;  ///< Files that the server lacked, and when to retry each.
  std::string hash_;                                  ///< The hash of the file that is being downloaded.
  std::string partial_;                               ///< The parts of that file that have arrived.
  bool fetch_pending_ = false;
  Clock::time_point due_;
};

}  // namespace stillpoint::engine::client
