#pragma once

#include "net/cluster/bus.h"
#include "net/storage/tokens.h"

// What is done to a cluster from outside, whether or not any node is running.
namespace stillpoint::engine::cluster {

/// It listens for a second.
bool has_nodes(const Bus& bus);

/// A saved world becomes a cluster's, all of it or none. Only with `force` does it take the place of one.
void move_in(const Options& options, const std::filesystem::path& database, bool force);
/// A cluster's world as it is at one moment, into a file that appears whole or not at all.
void copy_out(const Options& options, const std::filesystem::path& database, bool while_served);

/// Has `work` read or change the cluster's tokens. It is called again if another has changed them meanwhile.
void with_tokens(const Options& options, bool create, const std::function<void(store::Tokens&)>& work);

}  // namespace stillpoint::engine::cluster
