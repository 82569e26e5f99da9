#pragma once

#include "graphics/scene/world_transform.h"
#include "net/server/interest.h"

// What a player can see from one place. The protocol and the HTTP routes both decide by these functions.
namespace stillpoint::engine::server {

struct Sighted {
  double share;  ///< Its distance, as a share of the range from which it can be seen.
  ObjectId id;   ///< For an edit, the serial is the edit's number.

  friend auto operator<=>(const Sighted&, const Sighted&) = default;
};

/// The distance in meters from which an object or a player of this reach can be seen.
double sight_range(const World& world, double reach);

/// Returns, in no order, the objects and players whose share is at most `limit`. Of a crowd, it keeps the 2,000 that
/// are nearest for their size.
std::vector<Sighted> things_in_sight(const World& world, const WorldTransform& transform, const ObjectId& self,
                                     double limit);

/// Returns, in no order, the nearest `most` edits in sight whose numbers are not in `known`.
std::vector<Sighted> edits_in_sight(const World& world, const Interest& interest, const WorldTransform& transform,
                                    const std::set<std::uint64_t>& known, std::size_t most);

}  // namespace stillpoint::engine::server
