#pragma once

#include "net/cluster/bus.h"
#include "net/storage/tokens.h"

// Administers a cluster from outside, without being one of its nodes.
namespace stillpoint::engine::cluster {

/// Returns whether any node is running. It waits for a heartbeat for a little over a second.
/// With `older_than`, only a node of an earlier version counts.
bool has_nodes(const Bus& bus, std::uint32_t older_than = UINT32_MAX);

/// Copies a saved world into a cluster, atomically. It replaces an existing world only if `force` is set.
void move_in(const Options& options, const std::filesystem::path& database, bool force);
/// Copies a consistent state of a cluster's world into a file, atomically. Unless `while_served` is set, it throws an
/// `Error` if any node is running.
void copy_out(const Options& options, const std::filesystem::path& database, bool while_served);

/// Lets `work` read or change the cluster's tokens. `work` is called again if someone else has changed them meanwhile.
void with_tokens(const Options& options, bool create, const std::function<void(store::Tokens&)>& work);

}  // namespace stillpoint::engine::cluster
