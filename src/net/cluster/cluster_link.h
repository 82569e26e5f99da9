#pragma once

#include "base/thread_pool.h"
#include "net/cluster/log_reader.h"
#include "net/cluster/log_writer.h"
#include "net/cluster/membership.h"
#include "net/cluster/messenger.h"
#include "net/server/local_world.h"

namespace stillpoint::engine::cluster {

/// The server's world, and the node's connection to the cluster. It must not be copied.
struct ClusterLink : server::LocalWorld {
  const std::string& id;
  const Bus& bus;
  const Streams& streams;
  const Archive& archive;
  Messenger& messenger;
  LogReader& reader;
  LogWriter& writer;
  Membership& membership;
  net::Loop& loop;
  Executor& workers;      ///< For calls that wait for NATS.
  const World& geometry;  ///< A world with the same bodies that never changes, so any thread may use it.
  Regions regions{world};

  /// Returns the node that holds the region of a home.
  [[nodiscard]] const std::string& node_at(const Area& home) const {
    return regions.holder(regions.region_containing(home)).node;
  }
};

}  // namespace stillpoint::engine::cluster
