#pragma once

#include <span>

#include "ground/query/shell.h"

namespace stillpoint::engine {

/// A ray may pass through ground that it would dip into by less than this.
inline constexpr double graze_depth = 0.005;
/// A hit's normal is that of the ground over this distance.
inline constexpr double hit_normal_scale = 0.05;

/// Finds where each ray first meets the exact ground, to 0.1 mm of height. One that starts under it hits at once.
/// A result does not depend on the rest of the batch. Gives the number of heights that it took.
std::size_t cast_rays(const Ground& ground, std::span<const Ray> rays, std::span<std::optional<GroundHit>> hits);

}  // namespace stillpoint::engine
