#pragma once

#include <filesystem>

#include "net/client/replica.h"

namespace stillpoint::engine::client {

/// A server's files, a part at a time. Each is checked against its hash, from the cache too, and is kept under no other
/// name: no path or size that a server gives is used.
class Downloads {
 public:
  /// With an empty folder, nothing is written. Past 1 GiB, the least recently used files there are deleted.
  explicit Downloads(std::filesystem::path cache) : cache_(std::move(cache)) { trim_cache(); }

  /// The most urgent first. Files that are no longer wanted leave memory.
  void want(std::vector<std::string> hashes);
  /// Null until it has come.
  [[nodiscard]] std::shared_ptr<const std::string> find(const std::string& hash) const;

  /// What to ask for now, if anything.
  std::optional<wire::Fetch> next(Clock::time_point now);
  /// Throws an `Error` for a part that was not asked for, and for a file that is too large or is not what its hash
  /// says.
  void take(const wire::Part& part, Clock::time_point now);
  /// After a connection is lost, it goes on from the same part.
  void interrupt() { asked_ = false; }

  [[nodiscard]] std::size_t bytes_so_far() const { return coming_.size(); }

 private:
  bool read_cached(const std::string& hash);
  void write_cached(const std::string& hash, const std::string& bytes) const;
  void trim_cache() const;

  std::filesystem::path cache_;
  std::vector<std::string> wanted_;
  std::map<std::string, std::shared_ptr<const std::string>> files_;
  std::map<std::string, Clock::time_point> missing_;  ///< When to ask again.
  std::string hash_;                                  ///< Of the one that is coming.
  std::string coming_;
  bool asked_ = false;
  Clock::time_point due_;
};

}  // namespace stillpoint::engine::client
