#pragma once

#include "net/cluster/log_reader.h"
#include "net/cluster/membership.h"
#include "net/cluster/messenger.h"
#include "net/cluster/object_ownership.h"

namespace stillpoint::engine::cluster {

/// What the upper parts of a node all work with: the server's world, the node's connection to the cluster, and who owns
/// which region and object. Nothing in here refers to those upper parts. It must not be copied.
struct LocalNode : server::LocalWorld {
  const std::string& id;
  const Bus& bus;
  const Streams& streams;
  Messenger& messenger;
  const LogReader& reader;
  LogWriter& writer;
  Membership& membership;
  Regions regions{world};
  ObjectOwnership ownership{*this, regions, writer};
};

}  // namespace stillpoint::engine::cluster
