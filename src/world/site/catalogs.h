#pragma once

#include "world/site/site_ground.h"

// Lists of the craters and the boulders around a site, largest first. Each function takes those whose centers are
// within `radius` of `center` along the ground, and throws an `Error` if there are too many.
namespace stillpoint::engine {

std::vector<Crater> list_craters(const SiteGround& site, const EastNorth& center, double radius, double min_diameter);
std::vector<Boulder> list_boulders(const SiteGround& site, const EastNorth& center, double radius, double min_diameter);

}  // namespace stillpoint::engine
