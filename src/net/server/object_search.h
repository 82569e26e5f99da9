#pragma once

#include <set>

#include "world/scene/world.h"

namespace stillpoint::engine::server {

/// Objects by their distance along the datum from a place, whatever their heights; the players aside. It gives the
/// first `count` that come after `after`, and costs no more for a late page than for an early one. If
/// `among` is not null, only those objects are considered.
std::vector<Objects::Neighbor> objects_around(const World& world, std::size_t body, const Coordinates& where,
                                              double radius, const Objects::Neighbor& after, std::size_t count,
                                              const std::set<ObjectId>* among);

}  // namespace stillpoint::engine::server
