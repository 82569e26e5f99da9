#pragma once

#include "world/site/site_ground.h"

namespace stillpoint::engine {

/// Throws an `Error` if an option is out of range, or if the map and half its baseline reach off the body.
SiteMap make_map(const SiteGround& site, const MapOptions& options);

}  // namespace stillpoint::engine
