#pragma once

#include "ground/drainage/network.h"
#include "ground/landforms/landform.h"

// Drains placed landforms. The nodes around them, on one level of the network, are raised or lowered by the landforms'
// heights and are then joined up anew, so that rivers run down a volcano and along a canyon. The finer levels refine
// those nodes as they do any others. docs/drainage.md, "Placed landforms", has the steps.
namespace stillpoint::engine::drainage {

struct LocalNetwork {
  int level = 0;
  std::unordered_map<Address, Node, AddressHash> nodes;  ///< The nodes that differ, by their owners' addresses.
};

/// Returns how far beyond its reach a landform may change nodes that are `spacing` meters apart. A river that it blocks
/// needs room to go around.
inline double landform_margin(const Landform& landform, double spacing) {
  return 0.15 * landform.reach + 6.0 * spacing;
}

/// The network must not have any landforms yet.
LocalNetwork drain_landforms(const Shape& shape, const Network& network,
                             std::span<const std::shared_ptr<const Landform>> landforms);

}  // namespace stillpoint::engine::drainage
