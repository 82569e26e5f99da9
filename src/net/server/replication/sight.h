#pragma once

#include "graphics/scene/world_transform.h"
#include "net/server/replication/interest.h"

// What a player can see from one place. The protocol and the HTTP routes both decide by these functions.
namespace stillpoint::engine::server {

struct LocalWorld;

/// An entity that a client knows is kept until it is this many times as far away as its range.
inline constexpr double sight_hysteresis = 1.15;
/// A server needs to know of entities this much farther than their range, which leaves them room to move.
inline constexpr double sight_margin = sight_hysteresis + 0.1;

struct VisibleEntity {
  double range_fraction;  ///< The distance, as a fraction of the range from which the entity is visible.
  ObjectId id;            ///< For an edit, the serial is the edit's number.

  friend auto operator<=>(const VisibleEntity&, const VisibleEntity&) = default;
};

/// Returns the distance in meters from which an object or a player with this bounding radius is visible.
double sight_range(const World& world, double reach);

/// Returns the radius by which an object is seen. A fixed one is seen with its assembly, and an attachment with its
/// parent.
double seen_radius(const LocalWorld& local, const Object& object);

/// Returns, in no order, the fixed or the other objects and players whose `range_fraction` is at most `limit`, without
/// `self`. In a crowd, it keeps the 2,000 that are nearest for their size, and as many parts of assemblies.
std::vector<VisibleEntity> entities_in_sight(const LocalWorld& local, const WorldTransform& transform,
                                             ObjectIndex::Kind kind, const ObjectId& self, double limit);

/// Returns, in no order, the nearest `most` edits in sight whose numbers are not in `known`.
std::vector<VisibleEntity> edits_in_sight(const World& world, const Interest& interest, const WorldTransform& transform,
                                          const std::set<std::uint64_t>& known, std::size_t most);

}  // namespace stillpoint::engine::server
