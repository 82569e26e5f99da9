#pragma once

#include <span>

#include "ground/query/shell.h"

namespace stillpoint::engine {

/// Finds where each ray first meets the ground. A ray that starts underground hits at once. No result depends on the
/// rest of the batch, or on what is cached. Returns the number of heights that were evaluated outside of tiles.
///
/// An exact ray skips through the height tiles that are cached or worth building, and `march_rays` finds its hit. A ray
/// with a tolerance meets the triangles of the coarsest tiles that are accurate enough.
std::size_t cast_rays(const Ground& ground, std::span<const Ray> rays, std::span<std::optional<GroundHit>> hits);

/// Throws an `Error` unless a ray can have this tolerance and this spread.
void check_tolerance(double tolerance, double spread);

/// Returns whether the rays are many and start near each other, so that they will use most of any tile that they enter.
bool is_dense(std::span<const Ray> rays);

/// Returns a hit's coordinates, and the height that goes with them. For an exact hit, that is the ground's height
/// there.
///
/// On a cliff that is thousands of times as high as it is wide, rounding makes the ground a staircase, and a ray ends
/// on a vertical riser. The last bit of a latitude then decides between two heights. So the coordinates of such a hit
/// are rounded as they are printed, and its height is computed from them.
std::pair<Coordinates, double> coordinates_of(const Ground& ground, const GroundHit& hit);

}  // namespace stillpoint::engine
