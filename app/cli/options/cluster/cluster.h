#pragma once

#include <csignal>

#include "cli/options/command.h"
#include "net/cluster/options.h"

namespace stillpoint::engine::app {

/// The options that find a world in NATS JetStream.
struct ClusterOptions {
  /// Returns nothing without --nats, and then throws `Error` if another cluster option was given. `has_node_options`
  /// says that one of the command's own was. With --nats, it makes the process ignore SIGPIPE.
  [[nodiscard]] std::optional<cluster::Options> resolve(bool has_node_options = false) const {
    if (!nats) {
      if (name || creds || ca || cert || key || replicas || stream_bytes || has_node_options)
        throw Error("a cluster's flags go with --nats: give its URL too");
      return std::nullopt;
    }
    std::signal(SIGPIPE, SIG_IGN);
    const cluster::Options defaults;
    return cluster::Options{*nats,
                            name.value_or(defaults.name),
                            *creds,
                            *ca,
                            *cert,
                            *key,
                            replicas.value_or(defaults.replicas),
                            stream_bytes.value_or(defaults.stream_bytes)};
  }

  const Command& command;
  Parser parser = command.parser.under("Cluster");
  Text nats{parser, "--nats", "URL", "The NATS server whose JetStream holds the world; for several, use commas"};
  Text name{parser, "--cluster", "NAME", "Which of the worlds there (default: world)"};
  Text creds{parser, "--nats-creds", "FILE", "A .creds file, or one line with USER:PASSWORD or a token"};
  Text ca{parser, "--nats-ca", "FILE", "Certificates to trust for NATS, in place of the system's"};
  Text cert{parser, "--nats-cert", "FILE", "With --nats-key: a client's certificate for NATS"};
  Text key{parser, "--nats-key", "FILE", "Its private key"};
  Option<int> replicas{parser, "--replicas", "N", integer(1, 5),
                       "Copies of the cluster's data (default: 3; a single NATS server needs 1)"};
  Option<std::int64_t> stream_bytes{
      parser, "--stream-bytes", "BYTES", integer(1 << 20, 1'000'000'000'000'000),
      "The size limit in NATS of each of the three streams (default: no limit, if NATS allows)"};
};

}  // namespace stillpoint::engine::app
