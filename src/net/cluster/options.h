#pragma once

#include <cstdint>
#include <string>

namespace stillpoint::engine::cluster {

/// How to reach a cluster, and how to run it. docs/cluster.md describes the matching command-line options.
struct Options {
  std::string urls;  ///< The URLs of the NATS servers, separated by commas.
  std::string name = "world";
  /// A file with NATS's JWT and seed, or with a line that is USER:PASSWORD or a token.
  std::string credentials;
  std::string authorities;  ///< These three are PEM files.
  std::string certificate;
  std::string key;

  int replicas = 3;  ///< A new cluster's streams get this many, and a node refuses streams that have fewer.
  std::int64_t stream_bytes = 0;  ///< The size limit of each of the three streams. Zero leaves it to NATS.
  std::size_t region_size = 200;  ///< A region with more players and movable objects splits.
  std::uint64_t log_bytes = std::uint64_t{16} << 20;  ///< The least that the log grows by between two snapshots.
};

}  // namespace stillpoint::engine::cluster
