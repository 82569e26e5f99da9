#pragma once

#include <set>

#include "world/scene/world.h"

namespace stillpoint::engine::server {

/// Returns one page of the objects within `radius` of a place, ordered by distance along the datum, whatever their
/// heights. Players are left out.
///
/// The page is the first `count` objects that come after `after`, and a late page costs no more than an early one. If
/// `among` is not null, only those objects are considered.
std::vector<Objects::Neighbor> objects_around(const World& world, std::size_t body, const Coordinates& where,
                                              double radius, const Objects::Neighbor& after, std::size_t count,
                                              const std::set<ObjectId>* among);

}  // namespace stillpoint::engine::server
