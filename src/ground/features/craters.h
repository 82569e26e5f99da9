#pragma once

#include "ground/features/discs.h"

namespace stillpoint::engine {

struct ListedCrater {
  LayerDisc disc;
  terrain::CraterProfile profile;  ///< The depth includes the layer's masks.
};

/// Returns the craters whose centers are within `radius` of a site, and whose diameters are at least `min_diameter`.
/// Throws an `Error` if there are too many to list.
std::vector<ListedCrater> craters_around(const Ground& ground, const Site& center, double radius, double min_diameter);

}  // namespace stillpoint::engine
