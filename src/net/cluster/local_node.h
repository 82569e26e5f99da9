#pragma once

#include "net/cluster/copy_cache.h"
#include "net/cluster/copy_feed.h"
#include "net/cluster/object_ownership.h"
#include "net/cluster/object_queries.h"

namespace stillpoint::engine::cluster {

/// What the upper parts of a node all work with: its link to the cluster, the objects that it holds, and the copies
/// that it has and gives. Nothing in here refers to those upper parts. It must not be copied.
struct LocalNode : ClusterLink {
  CopyCache copies{*this};
  ObjectOwnership holdings{*this, copies};
  CopyFeed feed{*this, holdings};
  ObjectQueries queries{*this, holdings};
};

}  // namespace stillpoint::engine::cluster
