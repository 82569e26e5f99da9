#pragma once

#include "cli/options/command.h"
#include "net/client/connection.h"

namespace stillpoint::engine::app {

/// The options of a client that joins a server.
struct ConnectionOptions {
  /// Reads the token file. Throws `Error` if --connect is missing or the file is bad.
  [[nodiscard]] client::Options resolve() const;

  Parser parser;
  Text url{parser, "--connect", "URL", "The server's URL, as `serve` prints it; for a cluster, several with commas"};
  Text token_file{parser, "--token-file", "FILE", "A file with the token in it, if the server has tokens"};
  Text name{parser, "--name", "NAME", "The name that the other players see"};
  Text ca_file{parser, "--ca-file", "FILE", "Certificates to trust for https, in place of the system's"};
};

/// Prepares the process to hold many connections. It raises the limit on open files, which a thousand sockets would
/// pass, and makes a write to a closed pipe or past the file size limit an error instead of a fatal signal.
void prepare_for_sockets();

}  // namespace stillpoint::engine::app
