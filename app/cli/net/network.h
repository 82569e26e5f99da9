#pragma once

#include "cli/arguments.h"
#include "net/client/connection.h"
#include "net/cluster/options.h"

namespace stillpoint::engine::app {

/// From --connect and the options that go with it.
client::Options client_options(const Arguments& arguments);

/// A thousand sockets are past the usual limit on files, and a full disk or a closed pipe is to be an error, not the
/// end.
void prepare_process();

/// None without --nats.
std::optional<cluster::Options> cluster_options(const Arguments& arguments);

}  // namespace stillpoint::engine::app
