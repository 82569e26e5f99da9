#pragma once

#include "ground/features/discs.h"

// The stones of `stones` layers, as separate things.
namespace stillpoint::engine {

struct ListedStone {
  LayerDisc disc;
  double base = 0.0;      ///< The height above the datum of the ground under its center.
  double diameter = 0.0;  ///< That of a circle with the area of its outline.
  double height = 0.0;    ///< The height of its top above the ground that it lies on.
};

/// Returns the stones whose centers are within `radius` of a site, and whose diameters are at least `min_diameter`,
/// except those that lie wholly inside larger stones. Throws an `Error` if there are too many to list.
std::vector<ListedStone> stones_around(const Ground& ground, const Site& center, double radius, double min_diameter);

/// Returns the id of the stone whose surface is the ground at each site, or 0 where there is none. It ignores a
/// stone that is no wider than the tolerance with the same index.
std::vector<std::uint64_t> stone_ids(const Ground& ground, std::size_t body, std::span<const Site> sites,
                                     std::span<const double> tolerances);

}  // namespace stillpoint::engine
