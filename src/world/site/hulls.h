#pragma once

#include "world/site/site_ground.h"

namespace stillpoint::engine {

/// Which tiles or exports take a rock or a plant near their edges.
enum class HullOwner : std::uint8_t {
  tile,   ///< It belongs to the rectangle that holds its center.
  whole,  ///< The rectangle stands alone, so it takes all that may reach into it, and it may limit their number.
};

struct HullSet {
  std::vector<Hull> hulls;
  float min_size = 0.0F;  ///< Exactly the rocks of this length or more have hulls.
};

/// Makes the hulls of the plants and of the larger scatter rocks in a grid's rectangle. `min_size` is that of
/// `TerrainOptions`. Throws an `Error` if there are too many.
HullSet make_hulls(const SiteGround& site, const SiteGrid& grid, std::optional<double> min_size, HullOwner owner);

}  // namespace stillpoint::engine
